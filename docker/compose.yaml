# Neo4j and the engine's HTTP server. See docs/running.md.
name: memgraph-engine

services:
  neo4j:
    # The version in memgraph_engine/local_server/neo4j.lock.
    image: neo4j:2026.08.1
    restart: unless-stopped
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    environment:
      NEO4J_AUTH: neo4j/${MGE_NEO4J_PASSWORD:?Set MGE_NEO4J_PASSWORD to a password of 8 characters or more}
      # Left alone, Java would take a quarter of the host's memory.
      NEO4J_server_memory_heap_max__size: ${MGE_HEAP_MB:-1024}m
      NEO4J_server_memory_pagecache_size: ${MGE_PAGE_CACHE_MB:-256}m
      # Neo4j reports home and announces itself unless told not to.
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_dbms_fleet__manager_enabled: "false"
      NEO4J_server_fleet__discovery_enabled: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:;
        connect-src 'self' ws://127.0.0.1:7687 ws://localhost:7687
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_internal_dbms_cypher__ip__blocklist: 0.0.0.0/0,::/0
      NEO4J_db_tx__log_preallocate: "false"
      NEO4J_db_tx__log_rotation_size: 16MiB
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
    volumes:
      - neo4j-data:/data
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:7474"]
      interval: 5s
      timeout: 5s
      retries: 5
      start_period: 2m

  mge:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    # Every interface of the container, which the host reaches only on loopback. Other services call it `mge`.
    command: [serve, --host, 0.0.0.0, --allow-host, mge]
    restart: unless-stopped
    ports:
      - 127.0.0.1:8770:8770
    depends_on:
      neo4j:
        condition: service_healthy
    environment:
      MGE_NEO4J_URI: bolt://neo4j:7687
      MGE_NEO4J_PASSWORD: ${MGE_NEO4J_PASSWORD:?Set MGE_NEO4J_PASSWORD to a password of 8 characters or more}
      MGE_USER_ID: ${MGE_USER_ID:-me}
      # If it is empty, one is generated and kept in the volume.
      MGE_API_KEY: ${MGE_API_KEY:-}
      MGE_LLM_BASE_URL: ${MGE_LLM_BASE_URL:-}
      MGE_LLM_API_KEY: ${MGE_LLM_API_KEY:-}
      MGE_LLM_MODEL: ${MGE_LLM_MODEL:-}
      MGE_LLM_REASONING_EFFORT: ${MGE_LLM_REASONING_EFFORT:-}
      MGE_LLM_TIMEOUT_SECONDS: ${MGE_LLM_TIMEOUT_SECONDS:-}
      MGE_EMBEDDER_BASE_URL: ${MGE_EMBEDDER_BASE_URL:-}
      MGE_EMBEDDER_API_KEY: ${MGE_EMBEDDER_API_KEY:-}
      MGE_EMBEDDER_MODEL: ${MGE_EMBEDDER_MODEL:-}
    # Where a model that runs on the host is found. Docker Desktop has the name already.
    extra_hosts:
      - host.docker.internal:host-gateway
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8770/health/ready')"]
      interval: 10s
      timeout: 5s
      retries: 3
      # The first start downloads the models.
      start_period: 10m
    # Requests get 10 seconds to finish.
    stop_grace_period: 30s
    volumes:
      - engine-data:/data
      - engine-cache:/cache

volumes:
  neo4j-data:
  engine-data:
  engine-cache:
