FROM python:3.11-slim

WORKDIR /app
COPY . .
RUN SIXTEEN_EXTRAS=postgres PIP_NO_CACHE_DIR=1 ./run --help >/dev/null \
    && useradd --uid 1016 --create-home sixteen \
    && install -d -o sixteen -m 700 /data /data/styles

USER 1016
ENV PATH=/app/.venv/bin:$PATH SIXTEEN_DATA_DIR=/data SIXTEEN_MONITOR_PORT=9116
VOLUME /data
ENTRYPOINT ["sixteen"]
CMD ["serve"]
