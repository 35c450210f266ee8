FROM python:3.11-slim

WORKDIR /source
COPY requirements.txt .
RUN pip install --no-cache-dir --requirement requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . \
    && useradd --create-home medu \
    && install --directory --owner medu --mode 700 /data

USER medu
WORKDIR /home/medu
ENV MEDU_DATA_DIR=/data PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
CMD ["medu", "serve", "--host", "0.0.0.0"]
