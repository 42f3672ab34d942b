/** SQL over rows of `turn_usage`: their totals, as a `Usage`. */
export const usageJson = `json_build_object('costUsd', sum(cost_usd), 'inputTokens', sum(input_tokens),
  'outputTokens', sum(output_tokens), 'cachedTokens', sum(cached_tokens))`;
