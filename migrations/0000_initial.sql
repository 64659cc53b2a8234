CREATE TABLE `baseline_merges` (
	`move` text NOT NULL,
	`replaces` text NOT NULL,
	PRIMARY KEY(`move`, `replaces`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `textless_runs` (
	`run` integer PRIMARY KEY NOT NULL,
	FOREIGN KEY (`run`) REFERENCES `runs`(`key`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `imports` (
	`source` text NOT NULL,
	`run` text NOT NULL,
	`origin` text NOT NULL,
	`suite` text NOT NULL,
	`model` text,
	`turn` integer NOT NULL,
	PRIMARY KEY(`source`, `run`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE INDEX `imports_by_run` ON `imports` (`run`);--> statement-breakpoint
CREATE INDEX `imports_by_origin` ON `imports` (`origin`,`turn`);--> statement-breakpoint
CREATE TABLE `baseline_moves` (
	`id` text PRIMARY KEY NOT NULL,
	`suite` text NOT NULL,
	`model` text,
	`run` text,
	`replaces` text,
	`note` text,
	`moved_at` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `failures` (
	`metric` integer NOT NULL,
	`position` integer NOT NULL,
	`error` text NOT NULL,
	PRIMARY KEY(`metric`, `position`),
	FOREIGN KEY (`metric`) REFERENCES `run_metrics`(`key`) ON UPDATE no action ON DELETE cascade
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `figures` (
	`run` integer NOT NULL,
	`name` text NOT NULL,
	`value` real NOT NULL,
	PRIMARY KEY(`run`, `name`),
	FOREIGN KEY (`run`) REFERENCES `runs`(`key`) ON UPDATE no action ON DELETE cascade
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `outputs` (
	`key` integer PRIMARY KEY NOT NULL,
	`sample` integer NOT NULL,
	`checksum` integer NOT NULL,
	`output_is_json` integer NOT NULL,
	`output` text,
	`trajectory` text,
	FOREIGN KEY (`sample`) REFERENCES `samples`(`key`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `outputs_by_sample` ON `outputs` (`sample`,`checksum`);--> statement-breakpoint
CREATE TABLE `removed_runs` (
	`id` text PRIMARY KEY NOT NULL,
	`removed_at` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `results` (
	`run` integer NOT NULL,
	`position` integer NOT NULL,
	`sample` integer NOT NULL,
	`output` integer,
	`repeat` integer,
	`error` text,
	PRIMARY KEY(`run`, `position`),
	FOREIGN KEY (`run`) REFERENCES `runs`(`key`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`sample`) REFERENCES `samples`(`key`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`output`) REFERENCES `outputs`(`key`) ON UPDATE no action ON DELETE no action
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `run_metrics` (
	`key` integer PRIMARY KEY NOT NULL,
	`run` integer NOT NULL,
	`name` text NOT NULL,
	`type` text NOT NULL,
	`options` text NOT NULL,
	`direction` text NOT NULL,
	`range_min` real,
	`range_max` real,
	`pass` real,
	`weight` real NOT NULL,
	`mean` real,
	`deviation` real,
	`p50` real,
	`p95` real,
	`pass_rate` real,
	`scored` integer NOT NULL,
	`skipped` integer NOT NULL,
	`failures` integer NOT NULL,
	FOREIGN KEY (`run`) REFERENCES `runs`(`key`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `run_metrics_by_run` ON `run_metrics` (`run`);--> statement-breakpoint
CREATE TABLE `runs` (
	`key` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`suite` text NOT NULL,
	`model` text,
	`label` text,
	`created_at` text NOT NULL,
	`git_commit` text,
	`git_branch` text,
	`meta` text NOT NULL,
	`finished` integer NOT NULL,
	`supersedes` text,
	`first_version` text NOT NULL,
	`depth` integer NOT NULL,
	`total_samples` integer NOT NULL,
	`total_failures` integer NOT NULL,
	`overall` real,
	`sample_set` integer NOT NULL,
	`layout` text NOT NULL,
	`dataset` text,
	`gate` text NOT NULL,
	`started_at` real NOT NULL,
	`finished_at` real NOT NULL,
	`panel` text,
	`unknown_ids` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `runs_id_unique` ON `runs` (`id`);--> statement-breakpoint
CREATE INDEX `runs_by_time` ON `runs` (`created_at`);--> statement-breakpoint
CREATE INDEX `runs_by_first_version` ON `runs` (`first_version`);--> statement-breakpoint
CREATE TABLE `samples` (
	`key` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`checksum` integer NOT NULL,
	`fingerprint` integer NOT NULL,
	`tags` text NOT NULL,
	`metadata` text,
	`extra` text,
	`input_is_json` integer NOT NULL,
	`expected_is_json` integer NOT NULL,
	`input` text,
	`expected` text
);
--> statement-breakpoint
CREATE INDEX `samples_by_id` ON `samples` (`id`,`checksum`);--> statement-breakpoint
CREATE TABLE `scores` (
	`metric` integer NOT NULL,
	`position` integer NOT NULL,
	`score` real NOT NULL,
	PRIMARY KEY(`metric`, `position`),
	FOREIGN KEY (`metric`) REFERENCES `run_metrics`(`key`) ON UPDATE no action ON DELETE cascade
) WITHOUT ROWID;
--> statement-breakpoint
CREATE VIEW `run_outputs` AS SELECT runs.id AS run, runs.suite, runs.model, runs.label, runs.created_at,
  samples.id AS sample, samples.tags, results.repeat, samples.input, samples.expected, outputs.output, results.error
FROM runs
JOIN results ON results.run = runs.key
JOIN samples ON samples.key = results.sample
LEFT JOIN outputs ON outputs.key = results.output;--> statement-breakpoint
CREATE VIEW `run_scores` AS SELECT runs.id AS run, runs.suite, runs.model, runs.label, runs.created_at,
  samples.id AS sample, samples.tags, results.repeat, run_metrics.name AS metric, scores.score, failures.error
FROM runs
JOIN run_metrics ON run_metrics.run = runs.key
JOIN results ON results.run = runs.key
JOIN samples ON samples.key = results.sample
LEFT JOIN scores ON scores.metric = run_metrics.key AND scores.position = results.position
LEFT JOIN failures ON failures.metric = run_metrics.key AND failures.position = results.position;