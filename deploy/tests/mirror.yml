# A provider for the soak test. It shares ingest's network, and so is at ingest's loopback address.
services:
  mirror:
    image: ${IOD_RUNTIME_IMAGE}
    command: [/busybox, httpd, -f, -p, "127.0.0.1:8000", -h, /mirror]
    init: true
    network_mode: service:ingest
    volumes:
      - /bin/busybox:/busybox:ro
      - ${SOAK_MIRROR}:/mirror:ro
