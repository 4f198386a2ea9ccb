# From the project's root: docker build -f deploy/Dockerfile -t pricebuster .
# The other images are chosen with --target: chromium, postgres and proxy.
# Without BuildKit, Docker builds every stage before the target, so those that need no compiler come first.
FROM debian:bookworm-slim AS proxy
COPY deploy/packages/proxy.txt /tmp/
RUN apt-get update && xargs -a /tmp/proxy.txt apt-get install -y --no-install-recommends && rm -rf /var/lib/apt/lists/*
COPY deploy/nginx.conf /etc/nginx/nginx.conf
USER 10001:10001
STOPSIGNAL SIGQUIT
CMD ["nginx", "-e", "stderr", "-g", "daemon off;"]

FROM debian:bookworm-slim AS postgres
COPY deploy/packages/postgres.txt /tmp/
# The setting keeps the package from making a database of its own.
RUN mkdir /etc/postgresql-common && echo "create_main_cluster = false" >/etc/postgresql-common/createcluster.conf \
    && apt-get update && DEBIAN_FRONTEND=noninteractive UCF_FORCE_CONFFOLD=1 \
       xargs -a /tmp/postgres.txt apt-get install -y --no-install-recommends && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home pricebuster \
    && install -d -o pricebuster -g pricebuster /var/lib/pricebuster /run/postgresql
COPY deploy/start-postgres.sh /usr/local/bin/start-postgres
USER 10001:10001
ENV PATH=/usr/lib/postgresql/15/bin:/usr/local/bin:/usr/bin:/bin PGDATA=/var/lib/pricebuster/postgres
# On SIGTERM it would wait for its clients to leave.
STOPSIGNAL SIGINT
CMD ["start-postgres"]

FROM debian:bookworm-slim AS build
COPY deploy/packages/build.txt /tmp/
RUN apt-get update && xargs -a /tmp/build.txt apt-get install -y --no-install-recommends && rm -rf /var/lib/apt/lists/*
# With cpp-httplib's header, if .deps has it. Otherwise CMake fetches it.
COPY . /source
WORKDIR /source
# .ci/run leaves its compiled objects in .deps/compiled. ccache takes those whose inputs are all the same.
ARG PB_WARNINGS_AS_ERRORS=OFF
ENV CCACHE_REMOTE_STORAGE=file:/source/.deps/compiled|read-only CCACHE_BASEDIR=/source CCACHE_SLOPPINESS=locale
RUN cmake --preset release -DPB_WARNINGS_AS_ERRORS="$PB_WARNINGS_AS_ERRORS" \
    && cmake --build build --parallel "$(nproc)" \
    && ccache --show-stats \
    && cmake --install build --prefix /staged --strip \
    && rm -rf build /root/.cache

FROM debian:bookworm-slim AS pricebuster
COPY deploy/packages/runtime.txt /tmp/
RUN apt-get update && xargs -a /tmp/runtime.txt apt-get install -y --no-install-recommends && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home pricebuster \
    && install -d -o pricebuster -g pricebuster /keys /roles/broker /roles/frontend /roles/worker /var/lib/pricebuster \
       /run/postgresql
COPY --from=build /staged/bin/pricebuster /usr/local/bin/
COPY deploy/share-keys.sh /usr/local/bin/share-keys
COPY deploy/demo/shops /usr/share/pricebuster/demo-shops
USER 10001:10001
ENV PRICEBUSTER_CONFIG=/etc/pricebuster/pricebuster.toml PRICEBUSTER_STATE_DIR=/var/lib/pricebuster
ENTRYPOINT ["pricebuster"]
CMD ["up", "--listen", "0.0.0.0:8080"]

FROM pricebuster AS chromium
USER root
COPY deploy/packages/chromium.txt /tmp/
RUN apt-get update && xargs -a /tmp/chromium.txt apt-get install -y --no-install-recommends && rm -rf /var/lib/apt/lists/*
USER 10001:10001

# The last stage is the one that is built without --target.
FROM pricebuster
