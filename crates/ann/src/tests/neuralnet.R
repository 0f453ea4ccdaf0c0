# Records what R's neuralnet does with a synthetic problem, for the tests beside this file.
#   Rscript neuralnet.R > neuralnet.json
library(neuralnet)
set.seed(1)

rows <- 40
members <- 400
inputs <- round(cbind(rnorm(rows, 28, 0.5), rnorm(rows, 0, 30), runif(rows, -1, 1)), 3)
signal <- tanh(2 * (inputs[, 1] - 28)) - inputs[, 2] * inputs[, 3] / 60
target <- round(0.4 * signal + rnorm(rows, 0, 0.1), 3)
probes <- rbind(c(28, 0, 0), c(27.5, 20, 0.5), c(28.4, -25, -0.4), c(28.2, 35, -0.7))

scaled <- function(values, by) (values - min(by)) / (max(by) - min(by))
scaled_inputs <- function(values) sapply(1:3, function(i) scaled(values[, i], inputs[, i]))
examples <- data.frame(scaled_inputs(inputs), y = scaled(target, target))
fit <- function(data, ...) neuralnet(y ~ X1 + X2 + X3, data, ...)

json_list <- function(items, between = ", ") paste0("[", paste(items, collapse = between), "]")
json_numbers <- function(values) json_list(sprintf("%.12g", values))
json_rows <- function(values) json_list(apply(values, 1, json_numbers))
json_object <- function(...) {
  fields <- sapply(list(...), as.character)
  paste0("{", paste0('"', names(fields), '": ', fields, collapse = ",\n"), "}")
}
json_layers <- function(hidden) paste0('"', paste(hidden, collapse = ":"), '"')

# neuralnet gives weights only where it stops, so looser thresholds show the way there.
path <- function(hidden) {
  first <- round(rnorm(sum((c(3, hidden) + 1) * c(hidden, 1))), 3)
  stops <- sapply(c(3, 1, 0.3, 0.1, 0.03, 0.01), function(threshold) {
    network <- fit(examples, hidden = hidden, startweights = first, threshold = threshold)
    json_object(
      threshold = threshold,
      steps = network$result.matrix["steps", 1],
      weights = json_numbers(unlist(network$weights))
    )
  })
  json_object(
    layers = json_layers(hidden),
    first_weights = json_numbers(first),
    stops = json_list(stops, ",\n")
  )
}

ensemble <- function(hidden) {
  results <- replicate(members, {
    network <- fit(examples[sample(rows, replace = TRUE), ], hidden = hidden)
    outputs <- predict(network, scaled_inputs(probes))
    c(network$result.matrix["steps", 1], min(target) + diff(range(target)) * outputs)
  })
  summary <- function(values) {
    kurtosis <- mean((values - mean(values))^4) / var(values)^2
    sprintf('{"mean": %.6g, "spread": %.6g, "kurtosis": %.3g}', mean(values), sd(values), kurtosis)
  }
  json_object(
    layers = json_layers(hidden),
    members = members,
    steps = summary(results[1, ]),
    predictions = json_list(apply(results[-1, ], 1, summary), ",\n")
  )
}

writeLines(json_object(
  neuralnet = paste0('"', packageVersion("neuralnet"), '"'),
  inputs = json_rows(inputs),
  target = json_numbers(target),
  probes = json_rows(probes),
  paths = json_list(sapply(list(2, 5, c(4, 2)), path), ",\n"),
  ensembles = json_list(sapply(list(3, c(3, 2)), ensemble), ",\n")
))
