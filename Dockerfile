FROM node:22-slim AS node

FROM python:3.13-slim AS build
COPY --from=node /usr/local/bin/node /usr/local/bin/
COPY --from=node /usr/local/lib/node_modules /usr/local/lib/node_modules
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm && pip install uv
COPY . /source
RUN uv venv /app && uv pip install --python /app --compile-bytecode --constraints /source/requirements.lock /source

FROM python:3.13-slim
COPY --from=build /app /app
RUN useradd --create-home touchable
USER touchable
WORKDIR /home/touchable
EXPOSE 8000
HEALTHCHECK --start-period=30s CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/readyz')"]
CMD ["/app/bin/touchable", "serve", "--host", "0.0.0.0"]
