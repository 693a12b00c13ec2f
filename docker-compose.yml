x-sixteen: &sixteen
  build: .
  init: true
  restart: unless-stopped
  # Long enough to finish the verse in hand.
  stop_grace_period: 45s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    redis:
      condition: service_healthy
  healthcheck:
    test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:9116/health')"]
    interval: 30s
    timeout: 10s
    start_period: 60s

services:
  bot:
    <<: *sixteen
    command: [bot]
    env_file:
      - path: .env
        required: false
    environment:
      DISCORD_TOKEN: ${DISCORD_TOKEN:?put DISCORD_TOKEN in .env}
      REDIS_URL: redis://redis:6379/0
      SIXTEEN_DATA_DIR: /data
      SIXTEEN_MONITOR_PORT: 9116
    networks: [default, queue]
    volumes: ["data:/data", "styles:/data/styles"]

  # Workers get neither the token, the database nor a route to the internet.
  worker:
    <<: *sixteen
    command: [worker]
    environment:
      REDIS_URL: redis://redis:6379/0
      SIXTEEN_LEASE_SECONDS: ${SIXTEEN_LEASE_SECONDS:-}
      SIXTEEN_LOG_LEVEL: ${SIXTEEN_LOG_LEVEL:-}
      SIXTEEN_THREADS: ${SIXTEEN_THREADS:-}
    networks: [queue]
    volumes: ["styles:/data/styles:ro"]

  # It saves nothing: every job has a row in the database, from which the bot sends it again.
  redis:
    image: redis:7.4-alpine
    command: [redis-server, --save, "", --appendonly, "no"]
    user: redis
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
      timeout: 3s
    networks: [queue]

networks:
  queue:
    internal: true

volumes:
  data:
  styles:
