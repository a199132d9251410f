name: Upshift
description: Finds what an Amazon EKS upgrade would break in manifests, or what a Terraform plan would do to a cluster.

inputs:
  command:
    description: Either scan or guard.
    required: true
  paths:
    description: For scan, the files and folders, one on each line.
    default: .
  to:
    description: For scan, the Kubernetes version. Quote it, because YAML reads 1.30 as 1.3.
  plan:
    description: For guard, the file with the output of terraform show -json, or a saved plan.
  expect-cluster:
    description: For guard, the name of the cluster that the plan must be for.
  baseline:
    description: An earlier report in JSON. Only findings that are not in it fail the step.
  fail-on:
    description: The lowest severity that fails the step, blocker or warning.
    default: blocker
  format:
    description: The report's format. A report in markdown also goes to the job summary.
    default: markdown
  report:
    description: The file to write the report to. By default, it is a temporary file.
  arguments:
    description: More arguments, one on each line, such as --allow-destroy=ADDRESS. No shell reads them.
  executable:
    description: The path of an installed upshift. By default, the action downloads the release of its own version.
  token:
    description: A token that may read the releases of the action's repository.
    default: ${{ github.token }}

outputs:
  exit-code:
    description: Upshift's exit code. 3 means findings at or above fail-on, and 4 that something could not be read.
    value: ${{ steps.run.outputs.exit-code }}
  report:
    description: The path of the report.
    value: ${{ steps.run.outputs.report }}

# Inputs reach the scripts only through env. In a script's text, an expression would be run as code.
runs:
  using: composite
  steps:
    - id: install
      if: inputs.executable == ''
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        GH_REPO: ${{ github.action_repository || github.repository }}
      run: '"$GITHUB_ACTION_PATH/.github/action/install.sh"'
    - id: run
      shell: bash
      env:
        INPUT_EXECUTABLE: ${{ inputs.executable || steps.install.outputs.executable }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_TO: ${{ inputs.to }}
        INPUT_PLAN: ${{ inputs.plan }}
        INPUT_EXPECT_CLUSTER: ${{ inputs.expect-cluster }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_FORMAT: ${{ inputs.format }}
        INPUT_REPORT: ${{ inputs.report }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
      run: '"$GITHUB_ACTION_PATH/.github/action/run.sh"'
