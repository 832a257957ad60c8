FROM python:3.11-slim-bookworm

# The morphological analysers behind segmented HTER.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends apertium-eu-es lttoolbox hunspell hunspell-eu hunspell-es \
    && rm -rf /var/lib/apt/lists/*

COPY . /src
RUN pip install --no-cache-dir /src && rm -rf /src

RUN useradd --create-home --uid 1000 evalplatform && install -d -o evalplatform -m 700 /data
USER evalplatform
WORKDIR /data
ENV EVALPLATFORM_DATA=/data PYTHONUNBUFFERED=1
# Compiled for this machine's processor. On another, the server compiles it again in the background.
RUN python -c "from scoring.ter.engine import warm_up; warm_up()"

VOLUME /data
EXPOSE 8000
CMD ["evalplatform", "serve", "--host", "0.0.0.0"]
