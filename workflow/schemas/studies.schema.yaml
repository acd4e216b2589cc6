title: Aberration enrichment
type: object
default: {}
description: The case-control studies to test, by name.
propertyNames: {$ref: name.schema.yaml}
additionalProperties:
  type: object
  additionalProperties: false
  required: [matrix, case]
  properties:
    matrix:
      type: string
      format: file
      description: The values, as a table (text or xlsx), a GEO series matrix or a GCT file.
    samples:
      type: string
      format: file
      default: null
      description: A sheet with a row for each sample, or a CLS file. A GEO series matrix and GCT 1.3 need none.
    group:
      type: string
      default: null
      description: The column, or GEO characteristic, that tells cases from controls. Without it, `group` or a CLS file's classes.
    case:
      type: array
      minItems: 1
      items: {type: string}
      description: The cases' label in that column, or several.
    control:
      type: array
      items: {type: string}
      default: []
      description: The controls' label, or several. Without it, every other label.
    covariates:
      type: array
      items: {type: string}
      default: []
      description: Columns to adjust for. Words, and up to 12 whole numbers that recur, are categories; other numbers are a quantity.
    categorical:
      type: array
      items: {type: string}
      default: []
      description: Covariates that are categories although they are numbers, such as plates or matched pairs.
    hidden_factors:
      type: [integer, string]
      minimum: 0
      pattern: '^auto$'
      rule: must be auto or a count.
      default: auto
      description: How many principal components to remove, or `auto`. 0 removes none.
    transform:
      type: string
      enum: [none, log2, counts]
      default: none
      description: '`log2` takes log2(x + 1); `counts` first divides each sample by its size factor.'
    samples_in:
      type: string
      enum: [auto, columns, rows]
      default: auto
      description: Which way round the matrix is. `auto` looks for the sheet's names.
    feature_column:
      type: string
      default: null
      description: The matrix's column of feature names. Without it, the first.
    gene_column:
      type: string
      default: null
      description: A column of the matrix with each feature's gene, for the gene lists.
    aberrant_in:
      type: string
      enum: [cases, controls, both]
      default: cases
      description: The group in which to look for aberrant values.
    direction:
      type: string
      enum: [both, low, high]
      default: both
      description: The aberrant values to look for.
    weights:
      type: string
      enum: [sd, mad, equal]
      default: sd
      description: A sample weighs its distance from the mean in standard deviations, or from the median in MADs, or 1.
    weight_floor:
      type: number
      minimum: 0
      maximum: 100
      default: 0.5
      description: The least weight of a sample.
    discount_variance:
      type: boolean
      default: false
      description: Subtract the opposite end's enrichment, so that a wider spread alone is no hit (aziztest's `novariance`).
    break_ties:
      type: boolean
      default: true
      description: Rank labellings of equal score by the difference in means, which makes p uniform. False counts them all against the feature, as aziztest does.
    exceedances:
      type: integer
      minimum: 20
      maximum: 10000
      default: 100
      description: Permutations stop when this many reach a feature's score. Four times as many halve the error of every p.
    smallest_p:
      type: number
      minimum: 1.0e-300
      maximum: 1.0e-6
      default: 1.0e-50
      description: A smaller p is given as this bound. The time for a feature grows with its -log p.
    fdr:
      type: number
      exclusiveMinimum: 0
      exclusiveMaximum: 1
      default: 0.1
      description: A feature with a q-value up to this is a hit.
    biomarkers:
      type: boolean
      default: false
      description: Also train classifiers on the heterogeneous features, and judge them on held-out samples.
    biomarker_features:
      type: integer
      minimum: 1
      default: 300
      description: How many features they get.
    biomarker_max_r:
      type: number
      exclusiveMinimum: 0
      maximum: 1
      default: 0.3
      description: A feature is heterogeneous if its r is below this.
    biomarker_held_out:
      type: number
      exclusiveMinimum: 0
      exclusiveMaximum: 1
      default: 0.3
      description: The share of each group that is held out.
