FROM iod-test-debian
ENV PATH=/usr/lib/postgresql/15/bin:/usr/bin:/usr/sbin PGDATA=/var/lib/postgresql/data
COPY postgres-entrypoint /
STOPSIGNAL SIGINT
ENTRYPOINT ["/postgres-entrypoint"]
