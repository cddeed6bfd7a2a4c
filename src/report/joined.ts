// Text from parts, of which those that are empty or do not apply are left out.

type Part = string | false | undefined;

export const joined = (separator: string, parts: readonly Part[]): string => parts.filter(Boolean).join(separator);

export const dotted = (...parts: Part[]): string => joined(" · ", parts);
export const lines = (...parts: Part[]): string => joined("\n", parts);
export const paragraphs = (...parts: Part[]): string => joined("\n\n", parts);
