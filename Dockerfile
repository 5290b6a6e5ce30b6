# Rebut's server with its local models built in, so that a container needs no network. See docs/guard.md.
FROM python:3.11-slim AS build
COPY pyproject.toml README.md LICENSE /source/
COPY src /source/src
RUN python -m venv /opt/rebut && /opt/rebut/bin/pip install --no-cache-dir "/source[serve,docs]"
RUN REBUT_CACHE_DIR=/var/cache/rebut /opt/rebut/bin/rebut models fetch

FROM python:3.11-slim
RUN useradd --create-home --uid 10001 rebut
COPY --from=build /opt/rebut /opt/rebut
COPY --from=build --chown=rebut /var/cache/rebut /var/cache/rebut
ENV PATH=/opt/rebut/bin:$PATH REBUT_CACHE_DIR=/var/cache/rebut
USER 10001
WORKDIR /home/rebut
EXPOSE 8000
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]
# On this address the server refuses to start without REBUT_TOKEN.
ENTRYPOINT ["rebut", "serve", "--host", "0.0.0.0"]
