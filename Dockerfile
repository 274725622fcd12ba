FROM python:3.11-slim

COPY . /source
RUN pip install --no-cache-dir --constraint /source/requirements.txt /source \
    && rm -r /source \
    && useradd --create-home --uid 10001 gaintree

USER gaintree
WORKDIR /home/gaintree
# Compiled here, so that a new container is ready in seconds.
RUN python -c "from gaintree.learn import warm_up; warm_up()"

EXPOSE 8000
CMD ["gaintree", "serve", "--host", "0.0.0.0"]
