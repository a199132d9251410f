package dev.upshift.model.aws;

import java.util.regex.Pattern;

/** The valid formats of AWS names, such as cluster names, Regions and role ARNs. */
public final class AwsNames {
    public static final String CLUSTER_FORM = "[0-9A-Za-z][0-9A-Za-z_-]{0,99}";
    public static final Pattern CLUSTER = Pattern.compile(CLUSTER_FORM);
    public static final String REGION_FORM = "[a-z]{2,4}(-[a-z]+){1,3}-\\d{1,2}";
    public static final Pattern REGION = Pattern.compile(REGION_FORM);
    public static final String ROLE_FORM = "arn:aws[a-z-]*:iam::\\d{12}:role/([!-~]+/)?[\\w+=,.@-]{1,64}";
    public static final Pattern ROLE = Pattern.compile(ROLE_FORM);

    public static final Pattern PARTITION = Pattern.compile("aws(-[a-z]+)*");
    public static final Pattern IAM_ACTION = Pattern.compile("[a-z0-9-]+:\\w+");

    private AwsNames() {}
}
