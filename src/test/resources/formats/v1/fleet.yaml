waves:
- name: staging
  soak: 24h
  clusters:
  - {cluster: shop-staging, region: eu-west-1, roleArn: "arn:aws:iam::111122223333:role/upshift", profile: ops, name: first}
- name: prod
  clusters: [{sandbox: prod-a}]
