# docker build -t mdcnn . && docker run --rm -p 127.0.0.1:8501:8501 mdcnn
FROM python:3.11-slim

# Hugging Face Spaces runs every container as user 1000.
RUN useradd --create-home --uid 1000 mdcnn && install -d -o mdcnn /app
USER mdcnn
WORKDIR /app
COPY --chown=mdcnn . .

# run.py installs the packages, with torch's CPU build, and compiles the engine.
RUN PIP_NO_CACHE_DIR=1 python run.py --help

ENV PORT=8501
EXPOSE 8501
HEALTHCHECK --start-period=60s CMD python -c "import urllib.request as r; r.urlopen('http://127.0.0.1:$PORT/_stcore/health', timeout=20)"
CMD ["sh", "-c", "exec python run.py serve --no-browser --host 0.0.0.0 --port $PORT"]
