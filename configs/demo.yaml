# The main job on a synthetic workforce. It needs no download.
dataset: {name: workforce_synthetic, rows: 1500}
model: auto
compare: [fci_wasd, logistic_regression, coarse_tree]
