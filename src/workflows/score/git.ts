import { execFile } from "node:child_process";
import type { GitState } from "../../model/run.ts";

/** CI checks out a bare commit, and says in one of these which branch it came from. */
const CI_BRANCH_VARIABLES = ["GITHUB_HEAD_REF", "GITHUB_REF_NAME", "CI_COMMIT_REF_NAME"];

/** Null outside a repository, before its first commit, or where git is not installed. */
export function readGitState(): Promise<GitState | null> {
  return new Promise((resolve) => {
    execFile("git", ["rev-parse", "HEAD", "--abbrev-ref", "HEAD"], (error, output) => {
      const [commit, branch] = output.trim().split(/\r?\n/);
      const fromCi = CI_BRANCH_VARIABLES.map((name) => process.env[name]).find(Boolean) ?? null;
      resolve(error !== null || !commit ? null : { commit, branch: branch === "HEAD" ? fromCi : (branch ?? null) });
    });
  });
}
