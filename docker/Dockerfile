# The engine's command line and server. Build from the repository's root:
#   docker build -f docker/Dockerfile -t memgraph-engine .
FROM python:3.12-slim AS build
RUN python -m venv /opt/engine
COPY . /source
RUN /opt/engine/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM python:3.12-slim
COPY --from=build /opt/engine /opt/engine
RUN useradd --create-home --uid 1000 mge && install -d -o mge -g mge /data /cache
USER mge
WORKDIR /home/mge
ENV PATH=/opt/engine/bin:$PATH \
    MGE_HOME=/data \
    MGE_CACHE_DIR=/cache \
    HF_HOME=/cache/huggingface
EXPOSE 8770
ENTRYPOINT ["mge"]
CMD ["--help"]
