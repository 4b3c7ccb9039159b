apiVersion: v2
name: baton
description: A Kubernetes operator for Apache Flink that upgrades jobs by handover.
type: application
# A release replaces both versions with its tag.
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.30.0-0"
keywords:
  - flink
  - operator
  - streaming
annotations:
  artifacthub.io/license: Apache-2.0
