# Trains bootstrap members with neuralnet's defaults for a second, and prints the CPU seconds,
# the steps and the members. Standard input is a CSV table whose last column is the target.
#   Rscript neuralnet.R 4:2 < problem.csv
library(neuralnet)
set.seed(1)

hidden <- as.integer(strsplit(commandArgs(trailingOnly = TRUE), ":")[[1]])
examples <- read.csv(file("stdin"), header = FALSE)
formula <- reformulate(head(names(examples), -1), tail(names(examples), 1))
cpu_seconds <- function() sum(proc.time()[c("user.self", "sys.self")])

# Loading the package's functions is not training.
invisible(neuralnet(formula, examples, hidden = hidden, threshold = 1))

steps <- 0
members <- 0
start <- cpu_seconds()
while (cpu_seconds() - start < 1) {
  network <- neuralnet(formula, examples[sample(nrow(examples), replace = TRUE), ], hidden = hidden)
  failed <- is.null(network$result.matrix)
  steps <- steps + if (failed) formals(neuralnet)$stepmax else network$result.matrix["steps", 1]
  members <- members + 1
}
cat(cpu_seconds() - start, steps, members, "\n")
