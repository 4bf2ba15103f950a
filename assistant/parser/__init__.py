"""From text to ranked readings: rules, the chart, the phrase bag and the log-linear model."""
