export const EXIT = { gateFailed: 1, badInput: 2, fault: 3, partial: 4 } as const;
