/** The agents' tools that end only when the user answers. */
export const QUESTION_TOOLS: ReadonlySet<string> = new Set([
  ...["AskUserQuestion", "ExitPlanMode", "EnterPlanMode", "request_user_input", "ask_user", "exit_plan_mode"],
  ...["ask_question", "ask_followup_question", "plan_mode_respond", "question", "vscode_askQuestions"],
]);
