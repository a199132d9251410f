# When EKS supports each Kubernetes version, and what a cluster costs. Dates are UTC.
# Where DescribeClusterVersions can be read, its answer wins.
asOf: 2026-12-25
sources:
  - https://docs.aws.amazon.com/eks/latest/userguide/kubernetes-versions.html (October 2026, from 1.31 on)
  - https://github.com/endoflife-date/endoflife.date, products/amazon-eks.md (before 1.31)
  - https://aws.amazon.com/eks/pricing/ (as quoted elsewhere)

dollarsPerHour:
  standard: 0.10
  extended: 0.60

lastAmazonLinux2: "1.32"

versions:
  "1.37": {released: 2026-10-01, standardSupportEnds: 2027-12-01, extendedSupportEnds: 2028-12-01}
  "1.36": {released: 2026-06-02, standardSupportEnds: 2027-08-02, extendedSupportEnds: 2028-08-02}
  "1.35": {released: 2026-01-27, standardSupportEnds: 2027-03-27, extendedSupportEnds: 2028-03-27}
  "1.34": {released: 2025-10-02, standardSupportEnds: 2026-12-02, extendedSupportEnds: 2027-12-02}
  "1.33": {released: 2025-05-29, standardSupportEnds: 2026-07-29, extendedSupportEnds: 2027-07-29}
  "1.32": {released: 2025-01-23, standardSupportEnds: 2026-03-23, extendedSupportEnds: 2027-03-23}
  "1.31": {released: 2024-09-26, standardSupportEnds: 2025-11-26, extendedSupportEnds: 2026-11-26}
  "1.30": {released: 2024-05-23, standardSupportEnds: 2025-07-23, extendedSupportEnds: 2026-07-23}
  "1.29": {released: 2024-01-23, standardSupportEnds: 2025-03-23, extendedSupportEnds: 2026-03-23}
  "1.28": {released: 2023-09-26, standardSupportEnds: 2024-11-26, extendedSupportEnds: 2025-11-26}
  "1.27": {released: 2023-05-24, standardSupportEnds: 2024-07-24, extendedSupportEnds: 2025-07-24}
  "1.26": {released: 2023-04-11, standardSupportEnds: 2024-06-11, extendedSupportEnds: 2025-06-11}
  "1.25": {released: 2023-02-22, standardSupportEnds: 2024-05-01, extendedSupportEnds: 2025-05-01}
