# The nearest class mean, as a `command` for semigraph. It needs jsonlite and dense features.

input <- file("stdin", "r")
path <- ""
while (length(line <- readLines(input, n = 1)) > 0) {
  request <- jsonlite::fromJSON(line)
  if (request$features != path) {
    path <- request$features
    x <- as.matrix(read.csv(path, header = FALSE))
  }
  set.seed(request$seed)
  started <- Sys.time()
  y <- request$labels
  classes <- sort(unique(y[y >= 0]))
  power <- if (is.null(request$parameters$power)) 2 else request$parameters$power
  distances <- sapply(classes, function(class) {
    colSums(abs(t(x) - colMeans(x[y == class, , drop = FALSE]))^power)
  })
  answer <- list(
    id = request$id,
    classes = classes[max.col(-distances, ties.method = "first")],
    seconds = as.numeric(Sys.time() - started, units = "secs")
  )
  cat("semigraph-answer:", jsonlite::toJSON(answer, auto_unbox = TRUE, digits = NA), "\n")
  flush(stdout())
}
