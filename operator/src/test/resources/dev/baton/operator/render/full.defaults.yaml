flinkConfiguration:
  s3.endpoint: https://storage.example.com
  s3.access-key: replaced-by-the-secret
podTemplate:
  spec:
    priorityClassName: streaming
