# shellcheck shell=bash
# Installs what ./run needs and does not find. Sourced from the project's root.

# install_packages LIST... takes the names of files in deploy/packages.
install_packages() {
  local wanted missing
  wanted=$(for list in "$@"; do cat "deploy/packages/$list.txt"; done | sort -u)
  if ! grep -qs '^VERSION_CODENAME=bookworm' /etc/os-release; then
    echo "This is not Debian 12. Going on, but you need your system's equivalents of: ${wanted//$'\n'/ }" >&2
    return
  fi
  # A package also counts when another provides it, as some builds of nodejs do npm.
  mapfile -t missing < <(comm -23 <(echo "$wanted") <(
    dpkg-query -W -f '${db:Status-Abbrev}${Package}, ${Provides}\n' | sed -n 's/^ii //p' | tr ',' '\n' |
      awk '{ print $1 }' | sort -u
  ))
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing ${missing[*]}"
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

install_node_modules() {
  [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --no-audit --no-fund --ignore-scripts
}

conda_program() {
  command -v micromamba || command -v mamba || command -v conda
}

# Without a conda program, CMake fetches the header from GitHub.
fetch_httplib() {
  local conda
  if [ ! -e .deps/include/httplib.h ] && conda=$(conda_program); then
    "$conda" create -y -q -p ./.deps -c conda-forge --override-channels --no-deps cpp-httplib >/dev/null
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
