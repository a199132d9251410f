apiVersion: batch/v1
kind: Job
spec:
  # For pods that are killed, which resume where they were.
  backoffLimit: 10
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget, status: "True"}]
      # A failure, bad input, a blocker or missing evidence needs a person.
      - action: FailJob
        onExitCodes: {containerName: upshift, operator: In, values: [1, 2, 3, 4]}
      # A handoff, a signal, a held lock or expired credentials pass by themselves.
      - action: Ignore
        onExitCodes: {containerName: upshift, operator: In, values: [5, 6]}
  template:
    metadata:
      annotations: {karpenter.sh/do-not-disrupt: "true", cluster-autoscaler.kubernetes.io/safe-to-evict: "false"}
    spec:
      serviceAccountName: upshift
      restartPolicy: Never
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      volumes:
        - {name: work, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
