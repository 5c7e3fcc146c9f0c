# Every core backend on one corpus, with a grid, other features and other ways to choose k.
corpus:
  path: ../corpora/survey.csv
  text: answer
  label: theme      # for the scores only: no fit sees it
  time: year
text:
  stem: true
models:
  - {backend: kmeans, k: 3..8, features: {name: lsa, dimensions: 10}, select: silhouette}
  - {backend: agglomerative, k: 3..8, params: {linkage: {grid: [average, ward]}}}
  - {backend: divisive, k: 3..8, select: prediction}
  - {backend: mixture, k: 3..8}
  - backend: lda
    k: 3..8
    select: {score: coherence, at_least: {unique_words: 12}}
scores: [ch, coherence, unique_words, npmi, nmi]
