FROM python:3.11-slim

COPY . /source
RUN pip install --no-cache-dir --constraint /source/requirements.txt /source \
    && rm -r /source \
    && useradd --create-home --uid 10001 gaintree \
    && install --directory --owner gaintree /var/cache/gaintree

USER gaintree
WORKDIR /home/gaintree
# Compiled here, so that a new container is ready in seconds: for any CPU, since the image may run on another,
# and outside the home folder, which a volume may replace.
ENV NUMBA_CPU_NAME=generic XDG_CACHE_HOME=/var/cache
RUN gaintree compile

EXPOSE 8000
CMD ["gaintree", "serve", "--host", "0.0.0.0"]
