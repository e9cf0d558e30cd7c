// Builders for lists of words and for patterns that are too long for one line. This module imports
// nothing, so the others may use it as they load.

/** @type {(words: string) => Set<string>} */
export const setOf = (words) => new Set(words.split(' '));

/** @type {(...patterns: RegExp[]) => RegExp} Matches what any of the patterns does. It has the flags of the first. */
export const anyOf = (...patterns) => new RegExp(patterns.map(({ source }) => source).join('|'), patterns[0].flags);

/** @type {(...patterns: RegExp[]) => RegExp} Like anyOf, but a match must begin and end at word boundaries. */
export const wholeWords = (...patterns) => new RegExp(`\\b(${anyOf(...patterns).source})\\b`, patterns[0].flags);
