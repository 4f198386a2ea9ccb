# shellcheck shell=bash
# Installs what ./run needs and does not find. Sourced from the project's root.

# install_packages LIST... takes the names of files in deploy/packages.
install_packages() {
  local wanted missing package available=()
  wanted=$(for list in "$@"; do cat "deploy/packages/$list.txt"; done | sort -u)
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt. Going on, but you need its equivalents of: ${wanted//$'\n'/ }" >&2
    return
  fi
  # A package also counts when another provides it, as some builds of nodejs do npm.
  mapfile -t missing < <(comm -23 <(echo "$wanted") <(
    dpkg-query -W -f '${db:Status-Abbrev}${Package}, ${Provides}\n' | sed -n 's/^ii //p' | tr ',' '\n' |
      awk '{ print $1 }' | sort -u
  ))
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing ${missing[*]}"
  apt_get update -qq
  if can_install "${missing[@]}"; then
    available=("${missing[@]}")
  else
    for package in "${missing[@]}"; do
      if can_install "$package"; then
        available+=("$package")
      else
        echo "apt cannot install $package here. Going on, but you need this system's equivalent." >&2
      fi
    done
  fi
  apt_get install -y -qq --no-install-recommends "${available[@]}" >/dev/null
}

apt_get() {
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get "$@"
}

# Brings the compiler, and the headers that every source includes, to the versions that a newly built image has.
upgrade_toolchain() {
  apt_get update -qq &&
    apt_get install -y -qq --only-upgrade g++-12 libstdc++-12-dev libc6-dev linux-libc-dev >/dev/null
}

can_install() {
  apt-get install --simulate --no-install-recommends "$@" >/dev/null 2>&1
}

install_node_modules() {
  [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --no-audit --no-fund --ignore-scripts
}

conda_program() {
  command -v micromamba || command -v mamba || command -v conda
}

# Without a conda program, or if it fails, CMake fetches a pinned version of the header from GitHub.
fetch_httplib() {
  local conda
  if [ ! -e .deps/include/httplib.h ] && conda=$(conda_program); then
    "$conda" create -y -q -p ./.deps -c conda-forge --override-channels --no-deps 'cpp-httplib>=0.43.2' >/dev/null ||
      echo "conda-forge did not supply cpp-httplib, so it will be downloaded from GitHub." >&2
  fi
}

# Debian has no Kubernetes API server.
fetch_kubernetes() {
  local conda
  [ ! -e build-kubernetes/bin/kube-apiserver ] || return 0
  conda=$(conda_program) || {
    echo "Checking the Kubernetes manifests needs micromamba, mamba or conda." >&2
    return 1
  }
  "$conda" create -y -q -p ./build-kubernetes -c conda-forge --override-channels \
    kubernetes-server kubernetes-client etcd >/dev/null
}
