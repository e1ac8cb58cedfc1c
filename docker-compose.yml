# Apache Kafka and every service, on one machine. docs/reference/deployment.md has the rest.
#
#   docker compose run --rm cli accounts add NAME --role administrator
#   docker compose up --detach --wait
name: bidscreen

x-settings: &settings
  BIDSCREEN_BROKERS: kafka:9092
  BIDSCREEN_ACCOUNTS: /etc/bidscreen/accounts.json

x-locked: &locked
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  networks: [inside]
  logging:
    driver: local

x-bidscreen: &bidscreen
  <<: *locked
  build:
    context: .
    dockerfile: deployments/Dockerfile
  environment: *settings
  read_only: true
  tmpfs: ["/tmp:mode=1777"]

x-service: &service
  <<: *bidscreen
  environment:
    <<: *settings
    BIDSCREEN_HTTP: :8080
    # The ports are published on loopback only. Put TLS in front before changing that.
    BIDSCREEN_HTTP_PLAIN: "true"
  volumes: ["accounts:/etc/bidscreen:ro"]
  depends_on:
    kafka:
      condition: service_healthy
  restart: unless-stopped
  stop_grace_period: 45s
  healthcheck:
    test: [CMD, /usr/local/bin/healthcheck, "http://127.0.0.1:8080/readyz"]
    interval: 10s
    timeout: 5s
    start_period: 10m # markets and the trainer read their history first

services:
  kafka:
    <<: *locked
    image: apache/kafka:4.4.0
    environment:
      CLUSTER_ID: Ymlkc2NyZWVuLWNvbXBvcw
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://127.0.0.1:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      # With no replica, only a write to the disk keeps an acknowledged event through a power cut.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: "1"
      # A topic that Kafka made by itself would delete its history after a week.
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: "0"
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: "4"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
    volumes: ["kafka:/var/lib/kafka/data"]
    restart: unless-stopped
    stop_grace_period: 60s
    healthcheck:
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/9092"]
      interval: 5s
      timeout: 5s
      start_period: 10m

  gateway:
    <<: *service
    command: [run, gateway]
    networks: [inside, published]
    ports: ["127.0.0.1:${GATEWAY_PORT:-8081}:8080"]

  console:
    <<: *service
    command: [run, console, --index, /var/lib/bidscreen/index.db]
    networks: [inside, published]
    ports: ["127.0.0.1:${CONSOLE_PORT:-8080}:8080"]
    volumes: ["accounts:/etc/bidscreen:ro", "index:/var/lib/bidscreen"]

  featurizer:
    <<: *service
    command: [run, featurizer]

  scorer:
    <<: *service
    command: [run, scorer]

  markets:
    <<: *service
    command: [run, markets]

  recommender:
    <<: *service
    command: [run, recommender]

  trainer:
    <<: *service
    command: [run, trainer]

  # Any other command: docker compose run --rm cli tail flags
  cli:
    <<: *bidscreen
    profiles: [cli]
    volumes: ["accounts:/etc/bidscreen"]
    # The secret of a new account is printed once, and must reach no log.
    logging:
      driver: none

networks:
  inside:
    internal: true
  # Docker publishes no port of a container that is only on an internal network.
  published:

volumes:
  kafka:
  accounts:
  index:
