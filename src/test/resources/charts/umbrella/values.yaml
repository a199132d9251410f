account: 0
usesHelpers: false
