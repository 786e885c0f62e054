version: 1
mode: read-only
servers:
  - name: main
    url: jdbc:postgresql://127.0.0.1:5432,127.0.0.1:5433/${DATABASE}?targetServerType=primary
sources:
  - name: checkout
    target: pid:4711
    server: main
    options:
      started: '2026-05-01T09:30:00Z'
      config: application.yml
      profile: prod
  - name: local
    target: jmx://pid:4712
    options:
      started: '2026-05-01T09:31:00Z'
  - name: billing
    target: jmx://127.0.0.1:9010
    options:
      user: dba
      password: ${BILLING_JMX_PASSWORD}
      tls: true
      certificate: ca.pem
      clientCertificate: dba.pem
      clientKey: dba.key
  - name: page
    target: https://127.0.0.1:8443/actuator?certificate=ca.pem
    options:
      clientCertificate: dba.pem
      clientKey: dba.key
  - name: fleet
    target: prometheus+https://127.0.0.1:9090/prefix
    server: main
    options:
      selector: namespace="shop",job=~"api.*"
      groupBy: namespace,job
  - name: bouncer
    target: pgbouncer://127.0.0.1:6432
    options:
      user: admin
      password: ${BOUNCER_PASSWORD}
      sslmode: require
