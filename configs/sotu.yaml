# The State of the Union addresses, as `topictk demo` models them. It needs the extra `demo`.
corpus:
  dataset: sotu
  passages: 200     # an address covers many subjects, and a passage mostly one
  time: year
  groups: [party]
text:
  stem: true
  max_df: 0.15      # drops the words of every theme: states, government, year
models:
  - backend: lda
    k: &sizes [4, 6, 8, 10, 12, 15, 20, 25, 30]
  - backend: kmeans
    k: *sizes
  - backend: agglomerative
    k: *sizes
