tags: {}
args: []
port: 443
bytes: 1
token: ""
