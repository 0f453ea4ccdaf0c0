# The database on a small volume of its own, beside a container that can fill it. That one also
# keeps the volume, which lives in memory, mounted while Postgres restarts.
services:
  filler:
    image: iod-test-debian
    init: true
    command: [sleep, infinity]
    network_mode: none
    volumes: [database:/database]

volumes:
  database:
    driver_opts: { type: tmpfs, device: tmpfs, o: size=256m }
