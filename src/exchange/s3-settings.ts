import { InputError } from "../model/errors.ts";

export interface S3Settings {
  /** The bucket's address, ending in a slash. */
  bucketUrl: string;
  /** Empty, or ending in a slash. */
  prefix: string;
  signing: { accessKeyId: string; secretAccessKey: string; sessionToken?: string; region: string };
  attempts: number;
}

/** Reads the standard AWS variables, and nothing else. No message shows a value, since any may hold a secret. */
export function s3Settings(remote: string, env: NodeJS.ProcessEnv): S3Settings {
  const [bucket = "", ...path] = remote.slice("s3://".length).split("/").filter(Boolean);
  if (!/^\w[\w.-]*$/.test(bucket) || path.some((name) => name === "." || name === "..")) {
    const remedy = "Write it as s3://bucket/prefix; credentials and the endpoint go in the AWS variables.";
    throw new InputError(null, "the remote is not the address of a bucket", remedy);
  }
  const variable = (names: readonly string[], shape: RegExp, remedy: string): string | undefined => {
    const name = names.find((candidate) => env[candidate]?.trim());
    const value = name && env[name]!.trim();
    if (value === undefined || shape.test(value)) return value;
    throw new InputError(name!, "its value cannot be used", remedy);
  };
  const [accessKeyId, secretAccessKey, sessionToken] = ["ACCESS_KEY_ID", "SECRET_ACCESS_KEY", "SESSION_TOKEN"].map(
    (name) => variable([`AWS_${name}`], /^[ -~]+$/, "Check it for line breaks and other stray characters."),
  );
  if (accessKeyId === undefined || secretAccessKey === undefined) {
    const remedy =
      'Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY; "aws configure export-credentials --format env" gives those of a profile.';
    throw new InputError(remote, "there are no credentials", remedy);
  }
  const region = variable(["AWS_REGION", "AWS_DEFAULT_REGION"], /^[\w-]+$/, "Write it as in eu-west-1.") ?? "us-east-1";
  const endpointRemedy = "Write it as in https://s3.example.com:9000, with no credentials in it.";
  const endpoint = variable(["AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"], /^https?:\/\/[^\s@?#]+$/, endpointRemedy);
  const bucketUrl = endpoint === undefined ? awsUrl(bucket, region) : `${endpoint.replace(/\/$/, "")}/${bucket}/`;
  if (!URL.canParse(bucketUrl)) throw new InputError(remote, "the endpoint is not an address", endpointRemedy);
  return {
    bucketUrl,
    prefix: path.map((name) => `${name}/`).join(""),
    signing: { accessKeyId, secretAccessKey, sessionToken, region },
    attempts: Number(variable(["AWS_MAX_ATTEMPTS"], /^[1-9]\d?$/, "Write a number from 1 to 99.") ?? 6),
  };
}

function awsUrl(bucket: string, region: string): string {
  const host = `s3.${region}.amazonaws.com${region.startsWith("cn-") ? ".cn" : ""}`;
  // AWS's certificate does not cover a host name with further dots in it.
  return /^[a-z0-9-]+$/.test(bucket) ? `https://${bucket}.${host}/` : `https://${host}/${bucket}/`;
}
