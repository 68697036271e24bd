id: tehon-1
pass_score: 70
weights: { quality: 35, usability: 25, architecture: 20, consistency: 20 }
levels:
  0: A blocker. The document cannot serve its purpose.
  1: Two or more majors.
  2: One major. A reader would act wrongly, or could not act.
  3: Minors only. Usable as it is, and you can name a line to improve.
  4: No defect, or notes only, and you can quote a passage that shows it.
viewpoints:
  - id: verifiability
    category: quality
    title: Claims can be checked
    checks:
      - Does each requirement give the value, condition or actor that a test would need?
      - Where a limit, time or amount matters, is it exact rather than "some" or "suitable"?
      - Do the commands, formulas and examples work as written?
    passing: Page the on-call engineer when errors exceed 2% for 5 minutes.
    failing: Alert someone promptly if errors get high.
    level_4: Every requirement could be tested as written.
    level_3: A side remark is vague, and nothing depends on it.
  - id: conformance
    category: quality
    title: It does the job of its kind
    checks:
      - Does each section deliver what its heading promises, with facts about this subject?
      - Is it free of filler that would fit any document, and of template text?
      - Does it follow what its related documents require?
    passing: "Rationale: polling lost to a queue because it adds 30 s of delay."
    failing: "Rationale: various options were weighed and the best was chosen."
    level_4: Every section is specific to this subject.
    level_3: One passage is generic, in a section that otherwise does its job.
  - id: conciseness
    category: usability
    title: Nothing could be cut
    checks:
      - Is each point made once?
      - Would removing any paragraph lose a fact? Length alone is no defect.
    passing: Keys expire after 90 days.
    failing: It is worth noting that, as said above, keys do of course expire.
    level_4: No paragraph can go without loss.
    level_3: A passage repeats or pads, without hiding the point.
  - id: readability
    category: usability
    title: A newcomer can follow it
    checks:
      - Does the opening say what this is for?
      - Are steps in order, each with a clear actor, and does each sentence have one reading?
    passing: 1. Stop the worker. 2. Drain its queue.
    failing: After that is done to it, handle the other one likewise.
    level_4: Clear on the first reading.
    level_3: A sentence needs a second reading, but has one meaning.
  - id: terminology
    category: usability
    title: One name for each thing
    checks:
      - Does each thing keep the same name from start to end?
      - Are terms that its readers would not know defined or linked?
    passing: A lease lasts 60 s. Renew the lease at 45 s.
    failing: A lease lasts 60 s. Renew the ticket at 45 s.
    level_4: Names never vary.
    level_3: A spelling varies, but nobody would take it for another thing.
  - id: structure
    category: architecture
    title: It is well formed
    checks:
      - Do headings nest and follow in a sensible order, with content under the right one?
      - Are tables, lists and code blocks intact?
    passing: Prerequisites come before the steps that need them.
    failing: A table's last rows stand apart from its header.
    level_4: Everything is where a reader would look for it.
    level_3: Something is out of place, but easy to find.
  - id: focus
    category: architecture
    title: It has one subject
    checks:
      - Is every section about the subject in the title?
      - Is it free of text that addresses a grader instead of a reader?
    passing: A backup runbook links to the access policy.
    failing: A backup runbook has a section on invoice numbering.
    level_4: Every section serves the subject.
    level_3: There is a short digression.
  - id: completeness
    category: consistency
    title: Nothing needed is missing
    checks:
      - Can you quote each part that a document of this kind needs?
      - Is everything that it promises or refers to there, with no placeholder or stub?
      - Are the failures and exceptions that a reader will meet covered?
    passing: If step 3 fails, restore the snapshot from step 1.
    failing: "Rollback: to be decided."
    level_4: A reader could act with no further question.
    level_3: A detail is missing that a reader can safely infer.
  - id: consistency
    category: consistency
    title: It does not contradict itself
    checks:
      - Does each number, name and condition agree wherever it appears?
      - Does anything that one passage requires get forbidden or denied in another?
      - Does it agree with its related documents?
    passing: The text and the table both allow 3 retries.
    failing: The text allows 3 retries, and the table 5.
    level_4: No two passages disagree.
    level_3: Two passages differ slightly, and the right one is obvious.
