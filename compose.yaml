# Two replicas and PostgreSQL behind nginx. Put the three required variables in `.env`.
services:
  touchable:
    build: .
    deploy: { replicas: 2 }
    restart: unless-stopped
    stop_grace_period: 21m  # a turn may take 20
    depends_on:
      database: { condition: service_healthy }
    environment:
      OPENAI_API_KEY: ${OPENAI_API_KEY:?}
      TOUCHABLE_TOKEN: ${TOUCHABLE_TOKEN:?}
      TOUCHABLE_DATABASE_URL: postgresql://touchable@database/touchable
      PGPASSWORD: ${POSTGRES_PASSWORD:?}

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: touchable
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["threads:/var/lib/postgresql/data"]
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U touchable
      interval: 2s
      retries: 30

  proxy:
    image: nginx:stable
    restart: unless-stopped
    depends_on: [touchable]
    ports: ["127.0.0.1:8000:80"]
    configs:
      - { source: proxy, target: /etc/nginx/conf.d/default.conf }

configs:
  proxy:
    content: |
      server {
        client_max_body_size 48m;
        location / {
          proxy_pass http://touchable:8000;
          proxy_set_header Host $$http_host;
        }
      }

volumes:
  threads:
