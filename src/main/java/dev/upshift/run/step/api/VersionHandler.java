package dev.upshift.run.step.api;

/** The handler of a change that either EKS's API or Terraform can make. */
public interface VersionHandler extends Handler {
    /** @return whether it took a backup just now, which is the one change of this turn */
    boolean backUp();
}
