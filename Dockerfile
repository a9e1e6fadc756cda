# Rendler with its browsers and fonts. See docs/docker.md.
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS system
ARG WEBKIT=
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        ca-certificates python3 tini \
        chromium-headless-shell chromium-sandbox firefox-esr \
        libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri \
        fontconfig fonts-liberation2 fonts-dejavu-core fonts-noto-color-emoji fonts-wqy-microhei \
        graphviz \
        ${WEBKIT:+webkit2gtk-driver gstreamer1.0-libav xvfb} \
    && rm -rf /var/lib/apt/lists/*

FROM system AS build
RUN apt-get update && apt-get install -y --no-install-recommends npm python3-venv \
    && python3 -m venv /opt/uv && /opt/uv/bin/pip install --no-cache-dir uv
COPY . /source
RUN UV_PROJECT_ENVIRONMENT=/opt/rendler /opt/uv/bin/uv sync --project /source --frozen \
    --python /usr/bin/python3 --no-dev --all-extras --no-editable --no-cache --compile-bytecode
# It gets MDN's data from npm, and captures a page in each browser.
ARG WEBKIT=
RUN /opt/rendler/bin/rendler doctor --install ${WEBKIT:+--webkit}

FROM system
ARG UID=1000
COPY --from=build /opt/rendler /opt/rendler
# Mesos runs an executor as a user of its own choice, who must exist here under the agent's uid.
RUN ln -s /opt/rendler/bin/rendler /opt/rendler/bin/rendler-executor /usr/local/bin/ \
    && useradd --uid "$UID" --create-home rendler \
    && install -d -m 1777 /work
USER $UID
WORKDIR /work
# tini reaps what a killed browser leaves, and passes on `docker stop`.
ENTRYPOINT ["tini", "--"]
CMD ["rendler", "--help"]
