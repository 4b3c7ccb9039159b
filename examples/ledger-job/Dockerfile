# mvn package -pl examples/ledger-job && docker build -t ledger-job:2.2 examples/ledger-job
ARG FLINK=2.2
FROM flink:${FLINK}
COPY target/ledger-job.jar /opt/flink/usrlib/ledger-job.jar
