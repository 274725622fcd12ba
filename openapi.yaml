components:
  responses:
    DEFAULT_ERROR:
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
      description: Any other error
    REFUSED:
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
      description: Refused
  schemas:
    Adjustment:
      additionalProperties: false
      properties:
        code:
          type: string
        message:
          type: string
      required:
      - code
      - message
      type: object
    Alias:
      additionalProperties: false
      properties:
        name:
          type: string
        tree_id:
          type: string
        updated_at:
          format: date-time
          type: string
      required:
      - name
      - tree_id
      - updated_at
      type: object
    AliasMove:
      additionalProperties: false
      properties:
        moved_at:
          format: date-time
          type: string
        rollback:
          type: boolean
        tree_id:
          description: The tree may have been deleted since.
          type: string
      required:
      - moved_at
      - rollback
      - tree_id
      type: object
    AliasMovePage:
      additionalProperties: false
      properties:
        items:
          items:
            $ref: '#/components/schemas/AliasMove'
          type: array
        next:
          description: The next page's URL.
          type:
          - string
          - 'null'
      required:
      - items
      - next
      type: object
    AliasPage:
      additionalProperties: false
      properties:
        items:
          items:
            $ref: '#/components/schemas/Alias'
          type: array
        next:
          description: The next page's URL.
          type:
          - string
          - 'null'
      required:
      - items
      - next
      type: object
    AliasTarget:
      additionalProperties: false
      properties:
        tree_id:
          description: An id, or `@other` for the tree that it names now.
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      required:
      - tree_id
      type: object
    AttributeDrift:
      additionalProperties: false
      properties:
        change:
          description: What has changed, if anything. A date or a counter that `moved_on`
            has not drifted.
          enum:
          - absent
          - blank
          - missing
          - unseen
          - values
          - moved_on
          - null
          type:
          - string
          - 'null'
        distance:
          description: From 0 for the training distribution to 1 for no overlap with
            it.
          type:
          - number
          - 'null'
        drifted:
          type: boolean
        message:
          type:
          - string
          - 'null'
        missing:
          description: The share of the rows without a value.
          type: number
        name:
          type: string
        out_of_range:
          description: The share of the rows outside the training range, if known.
          type:
          - number
          - 'null'
        training_missing:
          description: The same in training, if it is known.
          type:
          - number
          - 'null'
        type:
          enum:
          - categorical
          - numeric
          - date
          type: string
        unseen:
          description: The share of the rows with a category that training lacked.
          type: number
      required:
      - change
      - distance
      - drifted
      - message
      - missing
      - name
      - out_of_range
      - training_missing
      - type
      - unseen
      type: object
    AttributeGains:
      additionalProperties: false
      properties:
        branches:
          items:
            $ref: '#/components/schemas/GainBranch'
          type: array
        conditional_entropy:
          description: In classification.
          type: number
        conditional_variance:
          description: In regression.
          type: number
        decision:
          $ref: '#/components/schemas/Decision'
        explained_share:
          description: In regression.
          type: number
        informative_value:
          description: In classification.
          type: number
        missing_share:
          type: number
        name:
          type: string
        omitted_branches:
          description: Only the heaviest 1,000 are listed.
          type: integer
        scores:
          additionalProperties:
            type: number
          type: object
        split_information:
          type: number
        type:
          type: string
      required:
      - branches
      - missing_share
      - name
      - omitted_branches
      - scores
      - split_information
      - type
      type: object
    AttributeProfile:
      additionalProperties: false
      properties:
        counts:
          items:
            maximum: 1099511627776
            minimum: 0
            type: integer
          type: array
        edges:
          description: Of the bins of a number or a date.
          items:
            type: number
          type: array
        listed:
          description: The indices of the categories that have a count each.
          items:
            maximum: 2147483647
            minimum: 0
            type: integer
          type: array
        median:
          type: number
        missing:
          maximum: 1099511627776
          minimum: 0
          type: integer
        step:
          description: Of a column that counts up, such as an order number.
          type: number
      required:
      - counts
      - missing
      type: object
    BestReal:
      additionalProperties: false
      properties:
        attribute:
          type: string
        score:
          type: number
      required:
      - attribute
      - score
      type: object
    Bias:
      additionalProperties: false
      properties:
        best_real:
          additionalProperties:
            $ref: '#/components/schemas/BestReal'
          type: object
        noise:
          items:
            $ref: '#/components/schemas/Noise'
          type: array
        rows:
          type: integer
        sampled_rows:
          description: A large dataset is probed on a sample.
          type: integer
        seed:
          type: integer
        summary:
          type: string
        trials:
          type: integer
      required:
      - best_real
      - noise
      - rows
      - sampled_rows
      - seed
      - summary
      - trials
      type: object
    Branch:
      additionalProperties: false
      properties:
        missing:
          description: Whether rows without the value take this branch alone.
          type: boolean
        node:
          maximum: 2147483647
          minimum: 0
          type: integer
        op:
          enum:
          - in
          - <=
          - '>'
          type: string
        value:
          description: 'With `<=` and `>`: a number or a date.'
          type: &id001
          - number
          - string
        values:
          description: With `in`.
          items:
            type: string
          type: array
      required:
      - node
      - op
      type: object
    BrokenPlugin:
      additionalProperties: false
      properties:
        name:
          type: string
        reason:
          type: string
      required:
      - name
      - reason
      type: object
    CalibrationPoint:
      additionalProperties: false
      properties:
        observed:
          description: The share of those rows that have the class.
          type:
          - number
          - 'null'
        predicted:
          description: The mean probability in a group of rows.
          type:
          - number
          - 'null'
        rows:
          description: Their weight.
          type:
          - number
          - 'null'
      required:
      - observed
      - predicted
      - rows
      type: object
    ClassFigures:
      additionalProperties: false
      properties:
        f1:
          type:
          - number
          - 'null'
        precision:
          type:
          - number
          - 'null'
        recall:
          type:
          - number
          - 'null'
        support:
          description: The weight of the test rows of this class.
          type: number
      required:
      - f1
      - precision
      - recall
      - support
      type: object
    Column:
      additionalProperties: false
      properties:
        commonest:
          items:
            $ref: '#/components/schemas/CommonValue'
          type: array
        distinct:
          type: integer
        max:
          description: A number, or a date in ISO 8601.
        min:
          description: A number, or a date in ISO 8601.
        missing:
          type: integer
        name:
          type: string
        type:
          enum:
          - categorical
          - numeric
          - date
          type: string
      required:
      - distinct
      - missing
      - name
      - type
      type: object
    CommonError:
      additionalProperties: false
      properties:
        actual:
          type: string
        count:
          type: number
        predicted:
          type: string
      required:
      - actual
      - count
      - predicted
      type: object
    CommonValue:
      additionalProperties: false
      properties:
        rows:
          type: integer
        value:
          type: string
      required:
      - rows
      - value
      type: object
    ComparedRun:
      additionalProperties: false
      properties:
        baseline:
          description: The figure for giving every row one answer.
          type: number
        beats_baseline:
          description: By more than chance.
          type: boolean
        built_with:
          additionalProperties:
            type: string
          type:
          - object
          - 'null'
        criterion:
          type: string
        dataset:
          description: The dataset's name.
          type:
          - string
          - 'null'
        dataset_id:
          type: string
        depth:
          description: The mean of the folds' trees.
          type: number
        folds:
          description: In all repeats.
          type: integer
        id:
          type: string
        interval:
          description: 95%. Null where there is too little to estimate it from.
          items:
            type: number
          type:
          - array
          - 'null'
        label:
          description: The criterion, those options and versions.
          type: string
        leaves:
          description: The mean of the folds' trees.
          type: number
        mean:
          description: The figure in the run's own `metrics`.
          type: number
        name:
          type:
          - string
          - 'null'
        options:
          additionalProperties: {}
          description: Only those that differ between runs on a dataset.
          type: object
        tree_id:
          type: string
      required:
      - baseline
      - beats_baseline
      - built_with
      - criterion
      - dataset
      - dataset_id
      - depth
      - folds
      - id
      - interval
      - label
      - leaves
      - mean
      - name
      - options
      - tree_id
      type: object
    Comparison:
      additionalProperties: false
      properties:
        datasets:
          items:
            $ref: '#/components/schemas/DatasetVerdict'
          type: array
        differing_options:
          items:
            type: string
          type: array
        left_out:
          items:
            $ref: '#/components/schemas/LeftOutRun'
          type: array
        metric:
          type: string
        pairs:
          items:
            $ref: '#/components/schemas/Pair'
          type: array
        ranks:
          anyOf:
          - $ref: '#/components/schemas/Ranks'
          - type: 'null'
        rope:
          description: Null if each dataset has its own.
          type:
          - number
          - 'null'
        runs:
          items:
            $ref: '#/components/schemas/ComparedRun'
          type: array
        summary:
          type: string
      required:
      - datasets
      - differing_options
      - left_out
      - metric
      - pairs
      - ranks
      - rope
      - runs
      - summary
      type: object
    Condition:
      additionalProperties: false
      properties:
        missing:
          description: Whether rows without the value take this branch alone.
          type: boolean
        op:
          enum:
          - in
          - <=
          - '>'
          type: string
        value:
          description: 'With `<=` and `>`: a number or a date.'
          type: *id001
        values:
          description: With `in`.
          items:
            type: string
          type: array
      required:
      - op
      type: object
    Configuration:
      additionalProperties: false
      properties:
        criterion:
          type: string
        options:
          $ref: '#/components/schemas/Options'
      required:
      - criterion
      - options
      type: object
    Conventions:
      additionalProperties: false
      properties:
        date_format:
          type:
          - string
          - 'null'
        decimal:
          type:
          - string
          - 'null'
        decimal_is_assumed:
          description: No cell or option showed the decimal mark.
          type: boolean
        delimiter:
          type:
          - string
          - 'null'
        float32:
          description: The columns that came in single precision.
          items:
            type: string
          type: array
        fold_case:
          type: boolean
        missing:
          items:
            type: string
          type: array
        units:
          additionalProperties:
            type: string
          description: By column.
          type: object
      required:
      - date_format
      - decimal
      - fold_case
      - missing
      type: object
    Criteria:
      additionalProperties: false
      properties:
        broken:
          description: Plug-ins that failed to load.
          items:
            $ref: '#/components/schemas/BrokenPlugin'
          type: array
        items:
          items:
            $ref: '#/components/schemas/Criterion'
          type: array
        next:
          description: The next page's URL.
          type:
          - string
          - 'null'
      required:
      - broken
      - items
      - next
      type: object
    Criterion:
      additionalProperties: false
      properties:
        description:
          type: string
        formula:
          type: string
        name:
          type: string
        task:
          enum:
          - classification
          - regression
          type: string
      required:
      - description
      - formula
      - name
      - task
      type: object
    Curves:
      additionalProperties: false
      properties:
        actual_against_predicted:
          items:
            $ref: '#/components/schemas/PredictedGroup'
          type: array
        calibration:
          items:
            $ref: '#/components/schemas/CalibrationPoint'
          type: array
        class:
          type: string
        lift:
          items:
            $ref: '#/components/schemas/LiftPoint'
          type: array
        positives:
          description: The weight of those that have the class.
          type: number
        precision_recall:
          items:
            $ref: '#/components/schemas/PrecisionRecallPoint'
          type: array
        residuals:
          items:
            $ref: '#/components/schemas/ResidualBin'
          type: array
        roc:
          items:
            $ref: '#/components/schemas/RocPoint'
          type: array
        rows:
          description: The weight of the held-out rows, in all repeats.
          type: number
        run_id:
          type: string
        task:
          enum:
          - classification
          - regression
          type: string
      required:
      - rows
      - run_id
      - task
      type: object
    Dataset:
      additionalProperties: false
      properties:
        classes:
          additionalProperties:
            type: integer
          description: Empty in regression.
          type: object
        columns:
          description: The target too.
          items:
            $ref: '#/components/schemas/Column'
          type: array
        created_at:
          format: date-time
          type: string
        fingerprint:
          description: The same for the same table in any format.
          type: string
        id:
          type: string
        name:
          type:
          - string
          - 'null'
        parent_id:
          description: The dataset that this is a version of. It may be gone.
          type:
          - string
          - 'null'
        reading:
          $ref: '#/components/schemas/Reading'
          description: How the file was read.
        rows:
          type: integer
        rows_erased:
          type: boolean
        stored_bytes:
          description: What the rows take in the database.
          type: integer
        tags:
          description: 'Strings, as ["baseline"] or as {"team": "risk"}.'
          examples: &id003
          - - baseline
          oneOf:
          - &id004
            items: &id002
              maxLength: 200
              minLength: 1
              type: string
            type: array
          - &id005
            additionalProperties: *id002
            type: object
        target:
          type: string
        task:
          enum:
          - classification
          - regression
          type: string
        warnings:
          items:
            $ref: '#/components/schemas/UploadWarning'
          type: array
      required:
      - classes
      - columns
      - created_at
      - fingerprint
      - id
      - name
      - parent_id
      - reading
      - rows
      - rows_erased
      - stored_bytes
      - tags
      - target
      - task
      - warnings
      type: object
    DatasetPage:
      additionalProperties: false
      properties:
        items:
          items:
            $ref: '#/components/schemas/Dataset'
          type: array
        next:
          description: The next page's URL.
          type:
          - string
          - 'null'
      required:
      - items
      - next
      type: object
    DatasetVerdict:
      additionalProperties: false
      properties:
        baseline:
          type: number
        best:
          description: The run with the best mean.
          type: string
        id:
          type: string
        name:
          type:
          - string
          - 'null'
        recommended:
          description: The best run that clearly beats the baseline, or a smaller
            equivalent. May be null.
          type:
          - string
          - 'null'
        rope:
          type: number
        summary:
          type: string
      required:
      - baseline
      - best
      - id
      - name
      - recommended
      - rope
      - summary
      type: object
    Decision:
      additionalProperties: false
      properties:
        gain:
          type:
          - number
          - 'null'
        outcome:
          description: '`won`, or in a word or two why not.'
          type: string
        penalty:
          type:
          - number
          - 'null'
        reason:
          type: string
        score:
          type:
          - number
          - 'null'
      required:
      - outcome
      - reason
      - score
      type: object
    Diff:
      additionalProperties: false
      properties:
        a:
          type: string
        b:
          type: string
        disagreement:
          anyOf:
          - $ref: '#/components/schemas/Disagreement'
          - type: 'null'
        identical:
          description: The same tests, and the same leaf classes.
          type: boolean
        note:
          description: Why `disagreement` is null.
          type:
          - string
          - 'null'
        parting_count:
          type: integer
        partings:
          description: Shallowest first.
          items:
            $ref: '#/components/schemas/Parting'
          type: array
        shared_nodes:
          type: integer
      required:
      - a
      - b
      - disagreement
      - identical
      - note
      - parting_count
      - partings
      - shared_nodes
      type: object
    Disagreement:
      additionalProperties: false
      properties:
        a_right:
          description: Among the rows that they disagree on. In regression, where
            a is closer.
          type: integer
        b_right:
          type: integer
        count:
          type: integer
        dataset_id:
          type: string
        examples:
          items:
            $ref: '#/components/schemas/DisputedRow'
          type: array
        mean_absolute_difference:
          description: In regression, over all rows.
          type: number
        rows:
          type: integer
        share:
          type: number
      required:
      - a_right
      - b_right
      - count
      - dataset_id
      - examples
      - rows
      - share
      type: object
    DisputedRow:
      additionalProperties: false
      properties:
        a:
          description: A class or a value.
          type:
          - number
          - string
        actual:
          description: A class or a value.
          type:
          - number
          - string
          - 'null'
        b:
          description: A class or a value.
          type:
          - number
          - string
        row:
          description: Counted from 0.
          type: integer
        values:
          additionalProperties: {}
          type: object
      required:
      - a
      - actual
      - b
      - row
      - values
      type: object
    Drift:
      additionalProperties: false
      properties:
        attributes:
          description: All that the tree tests.
          items:
            $ref: '#/components/schemas/AttributeDrift'
          type: array
        drifted:
          description: Attributes, the furthest first.
          items:
            type: string
          type: array
        note:
          description: Why the check is only partial.
          type:
          - string
          - 'null'
        predictions:
          $ref: '#/components/schemas/PredictionDrift'
        rows:
          type: integer
        sampled_rows:
          description: Very many rows are measured on a sample.
          type: integer
        summary:
          type: string
        training_rows:
          type: integer
      required:
      - attributes
      - drifted
      - note
      - predictions
      - rows
      - sampled_rows
      - summary
      - training_rows
      type: object
    Evaluation:
      additionalProperties: false
      properties:
        best:
          description: The id of the tree that scored best.
          type:
          - string
          - 'null'
        created_at:
          format: date-time
          type: string
        dataset_id:
          type: string
        error:
          anyOf:
          - $ref: '#/components/schemas/RunError'
          - type: 'null'
        finished_at:
          format: date-time
          type:
          - string
          - 'null'
        id:
          type: string
        metric:
          type: string
        name:
          type:
          - string
          - 'null'
        pairs:
          items:
            $ref: '#/components/schemas/TreePair'
          type:
          - array
          - 'null'
        progress:
          maximum: 1.0
          minimum: 0.0
          type: number
        results:
          description: In the order of `tree_ids`, once it has succeeded.
          items:
            $ref: '#/components/schemas/TreeResult'
          type:
          - array
          - 'null'
        rope:
          type:
          - number
          - 'null'
        started_at:
          format: date-time
          type:
          - string
          - 'null'
        status:
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          type: string
        summary:
          type:
          - string
          - 'null'
        tags:
          description: 'Strings, as ["baseline"] or as {"team": "risk"}.'
          examples: *id003
          oneOf:
          - *id004
          - *id005
        timing:
          anyOf:
          - $ref: '#/components/schemas/EvaluationTiming'
          - type: 'null'
        tree_ids:
          description: With aliases resolved when it was posted.
          items:
            type: string
          type: array
        warnings:
          items:
            $ref: '#/components/schemas/RunWarning'
          type: array
      required:
      - best
      - created_at
      - dataset_id
      - error
      - finished_at
      - id
      - metric
      - name
      - pairs
      - progress
      - results
      - rope
      - started_at
      - status
      - summary
      - tags
      - timing
      - tree_ids
      - warnings
      type: object
    EvaluationCurves:
      additionalProperties: false
      properties:
        actual_against_predicted:
          items:
            $ref: '#/components/schemas/PredictedGroup'
          type: array
        calibration:
          items:
            $ref: '#/components/schemas/CalibrationPoint'
          type: array
        class:
          type: string
        evaluation_id:
          type: string
        lift:
          items:
            $ref: '#/components/schemas/LiftPoint'
          type: array
        positives:
          description: The weight of those that have the class.
          type: number
        precision_recall:
          items:
            $ref: '#/components/schemas/PrecisionRecallPoint'
          type: array
        residuals:
          items:
            $ref: '#/components/schemas/ResidualBin'
          type: array
        roc:
          items:
            $ref: '#/components/schemas/RocPoint'
          type: array
        rows:
          description: The weight of the held-out rows, in all repeats.
          type: number
        task:
          enum:
          - classification
          - regression
          type: string
        tree_id:
          type: string
      required:
      - evaluation_id
      - rows
      - task
      - tree_id
      type: object
    EvaluationEntry:
      additionalProperties: false
      properties:
        best:
          description: The id of the tree that scored best.
          type:
          - string
          - 'null'
        created_at:
          format: date-time
          type: string
        dataset_id:
          type: string
        error:
          anyOf:
          - $ref: '#/components/schemas/RunError'
          - type: 'null'
        finished_at:
          format: date-time
          type:
          - string
          - 'null'
        id:
          type: string
        metric:
          type: string
        name:
          type:
          - string
          - 'null'
        progress:
          maximum: 1.0
          minimum: 0.0
          type: number
        rope:
          type:
          - number
          - 'null'
        started_at:
          format: date-time
          type:
          - string
          - 'null'
        status:
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          type: string
        summary:
          type:
          - string
          - 'null'
        tags:
          description: 'Strings, as ["baseline"] or as {"team": "risk"}.'
          examples: *id003
          oneOf:
          - *id004
          - *id005
        timing:
          anyOf:
          - $ref: '#/components/schemas/EvaluationTiming'
          - type: 'null'
        tree_ids:
          description: With aliases resolved when it was posted.
          items:
            type: string
          type: array
        warnings:
          items:
            $ref: '#/components/schemas/RunWarning'
          type: array
      required:
      - best
      - created_at
      - dataset_id
      - error
      - finished_at
      - id
      - metric
      - name
      - progress
      - rope
      - started_at
      - status
      - summary
      - tags
      - timing
      - tree_ids
      - warnings
      type: object
    EvaluationEntryPage:
      additionalProperties: false
      properties:
        items:
          items:
            $ref: '#/components/schemas/EvaluationEntry'
          type: array
        next:
          description: The next page's URL.
          type:
          - string
          - 'null'
      required:
      - items
      - next
      type: object
    EvaluationTiming:
      additionalProperties: false
      properties:
        evaluation_seconds:
          type: number
        queued_seconds:
          type: number
      required:
      - evaluation_seconds
      - queued_seconds
      type: object
    Experiment:
      additionalProperties: false
      properties:
        created_at:
          format: date-time
          type: string
        criteria:
          items:
            type: string
          type: array
        dataset_ids:
          items:
            type: string
          type: array
        grid:
          $ref: '#/components/schemas/Grid'
        id:
          type: string
        name:
          type:
          - string
          - 'null'
        options:
          $ref: '#/components/schemas/Options'
        progress:
          maximum: 1.0
          minimum: 0.0
          type: number
        run_counts:
          additionalProperties:
            type: integer
          description: By status.
          type: object
        run_ids:
          description: By dataset, then criterion, then point of the grid.
          items:
            type: string
          type: array
        status:
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          type: string
        tags:
          description: 'Strings, as ["baseline"] or as {"team": "risk"}.'
          examples: *id003
          oneOf:
          - *id004
          - *id005
        validation:
          anyOf:
          - $ref: '#/components/schemas/Validation'
          - type: 'null'
      required:
      - created_at
      - criteria
      - dataset_ids
      - grid
      - id
      - name
      - options
      - progress
      - run_counts
      - run_ids
      - status
      - tags
      - validation
      type: object
    ExperimentEntry:
      additionalProperties: false
      properties:
        created_at:
          format: date-time
          type: string
        criteria:
          items:
            type: string
          type: array
        dataset_ids:
          items:
            type: string
          type: array
        grid:
          $ref: '#/components/schemas/Grid'
        id:
          type: string
        name:
          type:
          - string
          - 'null'
        options:
          $ref: '#/components/schemas/Options'
        progress:
          maximum: 1.0
          minimum: 0.0
          type: number
        run_counts:
          additionalProperties:
            type: integer
          description: By status.
          type: object
        status:
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          type: string
        tags:
          description: 'Strings, as ["baseline"] or as {"team": "risk"}.'
          examples: *id003
          oneOf:
          - *id004
          - *id005
        validation:
          anyOf:
          - $ref: '#/components/schemas/Validation'
          - type: 'null'
      required:
      - created_at
      - criteria
      - dataset_ids
      - grid
      - id
      - name
      - options
      - progress
      - run_counts
      - status
      - tags
      - validation
      type: object
    ExperimentEntryPage:
      additionalProperties: false
      properties:
        items:
          items:
            $ref: '#/components/schemas/ExperimentEntry'
          type: array
        next:
          description: The next page's URL.
          type:
          - string
          - 'null'
      required:
      - items
      - next
      type: object
    Explanation:
      additionalProperties: false
      properties:
        missing:
          items:
            type: string
          type: array
        omitted_paths:
          type: integer
        paths:
          description: Heaviest first.
          items:
            $ref: '#/components/schemas/Path'
          type: array
        unseen:
          items:
            type: string
          type: array
      required:
      - missing
      - omitted_paths
      - paths
      - unseen
      type: object
    FigureLists:
      additionalProperties: false
      properties:
        accuracy:
          items:
            type:
            - number
            - 'null'
          type: array
        average_precision:
          items:
            type:
            - number
            - 'null'
          type: array
        balanced_accuracy:
          items:
            type:
            - number
            - 'null'
          type: array
        brier:
          items:
            type:
            - number
            - 'null'
          type: array
        cost:
          items:
            type:
            - number
            - 'null'
          type: array
        coverage:
          items:
            type:
            - number
            - 'null'
          type: array
        kappa:
          items:
            type:
            - number
            - 'null'
          type: array
        log_loss:
          items:
            type:
            - number
            - 'null'
          type: array
        macro_f1:
          items:
            type:
            - number
            - 'null'
          type: array
        mae:
          items:
            type:
            - number
            - 'null'
          type: array
        r2:
          items:
            type:
            - number
            - 'null'
          type: array
        rmse:
          items:
            type:
            - number
            - 'null'
          type: array
        roc_auc:
          items:
            type:
            - number
            - 'null'
          type: array
      type: object
    Figures:
      additionalProperties: false
      properties:
        accuracy:
          type:
          - number
          - 'null'
        average_precision:
          type:
          - number
          - 'null'
        balanced_accuracy:
          type:
          - number
          - 'null'
        brier:
          type:
          - number
          - 'null'
        cost:
          type:
          - number
          - 'null'
        coverage:
          type:
          - number
          - 'null'
        kappa:
          type:
          - number
          - 'null'
        log_loss:
          type:
          - number
          - 'null'
        macro_f1:
          type:
          - number
          - 'null'
        mae:
          type:
          - number
          - 'null'
        r2:
          type:
          - number
          - 'null'
        rmse:
          type:
          - number
          - 'null'
        roc_auc:
          type:
          - number
          - 'null'
      type: object
    Fold:
      additionalProperties: false
      properties:
        accuracy:
          type:
          - number
          - 'null'
        average_precision:
          type:
          - number
          - 'null'
        balanced_accuracy:
          type:
          - number
          - 'null'
        brier:
          type:
          - number
          - 'null'
        by_class:
          additionalProperties:
            $ref: '#/components/schemas/ClassFigures'
          type: object
        confusion_matrix:
          description: A row for each actual class, and a column for each predicted
            one.
          items:
            items:
              type: number
            type: array
          type:
          - array
          - 'null'
        cost:
          type:
          - number
          - 'null'
        coverage:
          type:
          - number
          - 'null'
        depth:
          type: number
        kappa:
          type:
          - number
          - 'null'
        leaves:
          type: number
        log_loss:
          type:
          - number
          - 'null'
        macro_f1:
          type:
          - number
          - 'null'
        mae:
          type:
          - number
          - 'null'
        r2:
          type:
          - number
          - 'null'
        rmse:
          type:
          - number
          - 'null'
        roc_auc:
          type:
          - number
          - 'null'
        seconds:
          description: To build one tree. Null in an evaluation.
          type:
          - number
          - 'null'
        test_rows:
          type: integer
        train_rows:
          type: integer
      required:
      - test_rows
      - train_rows
      type: object
    Friedman:
      additionalProperties: false
      properties:
        p_value:
          type: number
        statistic:
          type: number
      required:
      - p_value
      - statistic
      type: object
    GainBranch:
      additionalProperties: false
      properties:
        counts:
          description: In classification.
          items:
            type: number
          type: array
        deviation:
          description: In regression.
          type: number
        entropy:
          description: In classification.
          type: number
        informative_value:
          description: In classification.
          type: number
        mean:
          description: In regression.
          type: number
        missing:
          description: Whether rows without the value take this branch alone.
          type: boolean
        op:
          enum:
          - in
          - <=
          - '>'
          type: string
        share:
          type: number
        value:
          description: 'With `<=` and `>`: a number or a date.'
          type: *id001
        values:
          description: With `in`.
          items:
            type: string
          type: array
        variance:
          description: In regression.
          type: number
        weight:
          description: In regression.
          type: number
        weighted_entropy:
          description: In classification.
          type: number
        weighted_variance:
          description: In regression.
          type: number
      required:
      - op
      - share
      type: object
    GainTable:
      additionalProperties: false
      properties:
        attributes:
          items:
            $ref: '#/components/schemas/AttributeGains'
          type: array
        best:
          additionalProperties:
            items:
              type: string
            type: array
          description: The attributes that tie for first under each criterion.
          type: object
        classes:
          description: In classification.
          items:
            type: string
          type: array
        counts:
          description: In classification.
          items:
            type: number
          type: array
        deviation:
          description: In regression.
          type: number
        entropy:
          description: In classification.
          type: number
        informative_value:
          description: In classification.
          type: number
        mean:
          description: In regression.
          type: number
        node:
          type: integer
        rows:
          type: number
        summary:
          description: Why the node has its split, or is a leaf.
          type: string
        task:
          type: string
        variance:
          description: In regression.
          type: number
      required:
      - attributes
      - best
      - rows
      - task
      type: object
    Grid:
      additionalProperties: false
      properties:
        categorical_splits:
          items:
            description: A branch for each category, or for each of two groups.
            enum:
            - multiway
            - grouped
            type: string
          minItems: 1
          type: array
          uniqueItems: true
        class_weights:
          items:
            additionalProperties: &id013
              type: number
            description: '`balanced`, or a weight for each class. Only their ratios
              count.'
            pattern: ^balanced$
            type:
            - string
            - object
            - 'null'
          minItems: 1
          type: array
          uniqueItems: true
        complexity:
          items:
            description: For `cost_complexity` pruning. Higher prunes more; null chooses
              by cross-validation.
            maximum: 1.0
            minimum: 0.0
            type:
            - number
            - 'null'
          minItems: 1
          type: array
          uniqueItems: true
        confidence:
          items:
            description: For `error_based` pruning. Lower prunes more.
            maximum: 0.5
            minimum: 0.0
            type: number
          minItems: 1
          type: array
          uniqueItems: true
        costs:
          items:
            additionalProperties: &id014
              oneOf:
              - &id006
                minimum: 0
                type: number
              - additionalProperties: *id006
                type: object
            description: By actual class, the cost of missing it or of each predicted
              class. Other errors cost 1.
            type:
            - object
            - 'null'
          minItems: 1
          type: array
          uniqueItems: true
        ignore:
          items:
            description: Columns that the tree must not test.
            items:
              type: string
            type: array
          minItems: 1
          type: array
          uniqueItems: true
        max_depth:
          items:
            maximum: 2147483647
            minimum: 0
            type:
            - integer
            - 'null'
          minItems: 1
          type: array
          uniqueItems: true
        max_leaves:
          items:
            maximum: 2147483647
            minimum: 1
            type:
            - integer
            - 'null'
          minItems: 1
          type: array
          uniqueItems: true
        min_cases:
          items:
            description: The weight that two branches must each hold.
            maximum: 1000000000000000.0
            minimum: 0.0
            type: number
          minItems: 1
          type: array
          uniqueItems: true
        missing_values:
          items:
            description: Whether a row without the value is shared among the branches.
            enum:
            - fractional
            - best_side
            type: string
          minItems: 1
          type: array
          uniqueItems: true
        pruning:
          items:
            description: How the grown tree is cut back.
            enum:
            - error_based
            - cost_complexity
            - proper_score
            - none
            type: string
          minItems: 1
          type: array
          uniqueItems: true
        shrinkage:
          items:
            description: How strongly a node's estimate is drawn toward its ancestors',
              in rows.
            maximum: 1000000000000000.0
            minimum: 0.0
            type: number
          minItems: 1
          type: array
          uniqueItems: true
        smoothing:
          items:
            description: In regression, how far noisy targets are moved toward a boosted
              fit.
            maximum: 1.0
            minimum: 0.0
            type: number
          minItems: 1
          type: array
          uniqueItems: true
        subtree_raising:
          items:
            description: Whether a child may take the place of its parent. For classes.
            type: boolean
          minItems: 1
          type: array
          uniqueItems: true
        threshold_penalty:
          items:
            description: Whether a cut pays for the cuts that were tried.
            type: boolean
          minItems: 1
          type: array
          uniqueItems: true
        thresholds:
          items:
            description: Where between two neighbouring values a cut lies.
            enum:
            - data_value
            - midpoint
            - round
            type: string
          minItems: 1
          type: array
          uniqueItems: true
        weight_column:
          items:
            description: A numeric column of row weights.
            type:
            - string
            - 'null'
          minItems: 1
          type: array
          uniqueItems: true
        weight_unit:
          items:
            description: The weight that counts as one row.
            maximum: 1000000000000000.0
            minimum: 0.0
            type: number
          minItems: 1
          type: array
          uniqueItems: true
      type: object
    Health:
      additionalProperties: false
      properties:
        status:
          type: string
      required:
      - status
      type: object
    Jackknife:
      additionalProperties: false
      properties:
        accuracy:
          items:
            type:
            - number
            - 'null'
          type: array
        average_precision:
          items:
            type:
            - number
            - 'null'
          type: array
        balanced_accuracy:
          items:
            type:
            - number
            - 'null'
          type: array
        baseline:
          $ref: '#/components/schemas/FigureLists'
        brier:
          items:
            type:
            - number
            - 'null'
          type: array
        cost:
          items:
            type:
            - number
            - 'null'
          type: array
        coverage:
          items:
            type:
            - number
            - 'null'
          type: array
        kappa:
          items:
            type:
            - number
            - 'null'
          type: array
        log_loss:
          items:
            type:
            - number
            - 'null'
          type: array
        macro_f1:
          items:
            type:
            - number
            - 'null'
          type: array
        mae:
          items:
            type:
            - number
            - 'null'
          type: array
        r2:
          items:
            type:
            - number
            - 'null'
          type: array
        rmse:
          items:
            type:
            - number
            - 'null'
          type: array
        roc_auc:
          items:
            type:
            - number
            - 'null'
          type: array
      required:
      - baseline
      type: object
    Labels:
      additionalProperties: false
      properties:
        name:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type:
          - string
          - 'null'
        tags:
          description: 'Strings, as ["baseline"] or as {"team": "risk"}.'
          examples: &id008
          - - baseline
          oneOf:
          - &id009
            items: &id007
              maxLength: 200
              minLength: 1
              type: string
            type: array
          - &id010
            additionalProperties: *id007
            type: object
      type: object
    LeftOutRun:
      additionalProperties: false
      properties:
        built_with:
          additionalProperties:
            type: string
          type:
          - object
          - 'null'
        criterion:
          type: string
        dataset:
          description: The dataset's name.
          type:
          - string
          - 'null'
        dataset_id:
          type: string
        id:
          type: string
        label:
          description: The criterion, those options and versions.
          type: string
        name:
          type:
          - string
          - 'null'
        options:
          additionalProperties: {}
          description: Only those that differ between runs on a dataset.
          type: object
        reason:
          type: string
        status:
          type: string
      required:
      - built_with
      - criterion
      - dataset
      - dataset_id
      - id
      - label
      - name
      - options
      - reason
      - status
      type: object
    Level:
      additionalProperties: false
      properties:
        depth:
          maximum: 2147483647
          minimum: 0
          type: integer
        explained_share:
          type: number
        informative_value:
          type: number
        residual_entropy:
          description: In classification, like `informative_value`.
          type: number
        residual_variance:
          description: In regression, like `explained_share`.
          type: number
      required:
      - depth
      type: object
    LiftPoint:
      additionalProperties: false
      properties:
        lift:
          description: How many times commoner the class is among the chosen rows
            than among all.
          type:
          - number
          - 'null'
        recall:
          description: The share of the class's rows that are chosen.
          type:
          - number
          - 'null'
        share:
          description: The share of all rows that are chosen.
          type:
          - number
          - 'null'
        threshold:
          description: Rows are chosen if their probability is at least this. null
            chooses none.
          type:
          - number
          - 'null'
      required:
      - lift
      - recall
      - share
      - threshold
      type: object
    Metrics:
      additionalProperties: false
      properties:
        accuracy:
          type:
          - number
          - 'null'
        adjustments:
          description: Where the validation departed from what was asked.
          items:
            $ref: '#/components/schemas/Adjustment'
          type: array
        average_precision:
          type:
          - number
          - 'null'
        balanced_accuracy:
          type:
          - number
          - 'null'
        baseline:
          $ref: '#/components/schemas/Figures'
          description: Of always answering the class of least expected cost, or the
            mean.
        brier:
          type:
          - number
          - 'null'
        by_class:
          additionalProperties:
            $ref: '#/components/schemas/ClassFigures'
          type: object
        classes:
          description: In the order of the confusion matrix.
          items:
            type: string
          type: array
        commonest_errors:
          items:
            $ref: '#/components/schemas/CommonError'
          type: array
        confusion_matrix:
          description: A row for each actual class, and a column for each predicted
            one.
          items:
            items:
              type: number
            type: array
          type:
          - array
          - 'null'
        cost:
          type:
          - number
          - 'null'
        coverage:
          type:
          - number
          - 'null'
        depth:
          type: number
        folds:
          items:
            $ref: '#/components/schemas/Fold'
          type: array
        folds_fingerprint:
          description: The same for runs that were tested on the same rows.
          type: string
        jackknife:
          $ref: '#/components/schemas/Jackknife'
          description: Each metric with one part of the test rows left out in turn.
        kappa:
          type:
          - number
          - 'null'
        leaves:
          type: number
        log_loss:
          type:
          - number
          - 'null'
        macro_f1:
          type:
          - number
          - 'null'
        mae:
          type:
          - number
          - 'null'
        r2:
          type:
          - number
          - 'null'
        rmse:
          type:
          - number
          - 'null'
        roc_auc:
          type:
          - number
          - 'null'
        seconds:
          description: To build one tree. Null in an evaluation.
          type:
          - number
          - 'null'
        trees_fingerprint:
          description: The same for runs whose folds had the same trees.
          type: string
      type: object
    NewEvaluation:
      additionalProperties: false
      properties:
        dataset_id:
          description: Rows with the trees' target.
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
        metric:
          description: 'What the pairs are compared on: accuracy, or r2 in regression,
            unless told.'
          enum:
          - accuracy
          - balanced_accuracy
          - macro_f1
          - kappa
          - log_loss
          - roc_auc
          - average_precision
          - brier
          - cost
          - r2
          - rmse
          - mae
          - coverage
          type: string
        name:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type:
          - string
          - 'null'
        rope:
          description: A difference smaller than this does not matter.
          minimum: 0.0
          type: number
        tags:
          description: 'Strings, as ["baseline"] or as {"team": "risk"}.'
          examples: *id008
          oneOf:
          - *id009
          - *id010
        tree_ids:
          description: Each is a tree's id or `@alias`.
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00]*$
            type: string
          maxItems: 20
          minItems: 1
          type: array
      required:
      - dataset_id
      - tree_ids
      type: object
    NewExperiment:
      additionalProperties: false
      properties:
        criteria:
          description: The three main criteria of the datasets' task, unless told.
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00]*$
            type: string
          minItems: 1
          type: array
          uniqueItems: true
        dataset_ids:
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00]*$
            type: string
          minItems: 1
          type: array
          uniqueItems: true
        grid:
          $ref: '#/components/schemas/Grid'
          description: The values to try for each option.
        name:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type:
          - string
          - 'null'
        options:
          $ref: '#/components/schemas/Options'
          examples: &id011
          - min_cases: 2
        tags:
          description: 'Strings, as ["baseline"] or as {"team": "risk"}.'
          examples: *id008
          oneOf:
          - *id009
          - *id010
        validation:
          anyOf:
          - $ref: '#/components/schemas/Validation'
          - type: 'null'
          description: null builds the tree alone.
          examples: &id012
          - folds: 10
            repeats: 1
            seed: 0
      required:
      - dataset_ids
      type: object
    NewRun:
      additionalProperties: false
      properties:
        criterion:
          default: auto
          description: A name from /v1/criteria, or `auto`.
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
        dataset_id:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
        name:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type:
          - string
          - 'null'
        options:
          $ref: '#/components/schemas/Options'
          examples: *id011
        tags:
          description: 'Strings, as ["baseline"] or as {"team": "risk"}.'
          examples: *id008
          oneOf:
          - *id009
          - *id010
        validation:
          anyOf:
          - $ref: '#/components/schemas/Validation'
          - type: 'null'
          description: null builds the tree alone.
          examples: *id012
      required:
      - dataset_id
      type: object
    Node:
      additionalProperties: false
      properties:
        class:
          type: string
        counts:
          description: In the order of `classes`.
          items:
            type: number
          type: array
        deviation:
          description: The standard deviation of its training rows.
          type: number
        entropy:
          type: number
        id:
          description: Its index in `nodes`. The root is 0.
          type: integer
        interval:
          description: Two bounds, meant to hold 90% of new rows.
          items:
            type: number
          type: array
        mean:
          description: Of its training rows, unless that is the `value`.
          type: number
        probabilities:
          description: Unless they are the proportions of `counts`.
          items:
            type: number
          type: array
        split:
          $ref: '#/components/schemas/Split'
          description: A leaf has none.
        value:
          description: What a row gets if it ends here.
          type: number
        weight:
          description: Of its training rows.
          type: number
      required:
      - id
      type: object
    Noise:
      additionalProperties: false
      properties:
        all_different:
          type: boolean
        outranks:
          additionalProperties:
            type: number
          description: By criterion, the mean share of the real attributes that it
            ranks above.
          type: object
        values:
          type: integer
        wins:
          additionalProperties:
            type: number
          description: By criterion, the share of trials in which it ranks above every
            real attribute.
          type: object
      required:
      - all_different
      - outranks
      - values
      - wins
      type: object
    Options:
      additionalProperties: false
      properties:
        categorical_splits:
          description: A branch for each category, or for each of two groups.
          enum:
          - multiway
          - grouped
          type: string
        class_weights:
          additionalProperties: *id013
          description: '`balanced`, or a weight for each class. Only their ratios
            count.'
          pattern: ^balanced$
          type:
          - string
          - object
          - 'null'
        complexity:
          description: For `cost_complexity` pruning. Higher prunes more; null chooses
            by cross-validation.
          maximum: 1.0
          minimum: 0.0
          type:
          - number
          - 'null'
        confidence:
          description: For `error_based` pruning. Lower prunes more.
          maximum: 0.5
          minimum: 0.0
          type: number
        costs:
          additionalProperties: *id014
          description: By actual class, the cost of missing it or of each predicted
            class. Other errors cost 1.
          type:
          - object
          - 'null'
        ignore:
          description: Columns that the tree must not test.
          items:
            type: string
          type: array
        max_depth:
          maximum: 2147483647
          minimum: 0
          type:
          - integer
          - 'null'
        max_leaves:
          maximum: 2147483647
          minimum: 1
          type:
          - integer
          - 'null'
        min_cases:
          description: The weight that two branches must each hold.
          maximum: 1000000000000000.0
          minimum: 0.0
          type: number
        missing_values:
          description: Whether a row without the value is shared among the branches.
          enum:
          - fractional
          - best_side
          type: string
        pruning:
          description: How the grown tree is cut back.
          enum:
          - error_based
          - cost_complexity
          - proper_score
          - none
          type: string
        shrinkage:
          description: How strongly a node's estimate is drawn toward its ancestors',
            in rows.
          maximum: 1000000000000000.0
          minimum: 0.0
          type: number
        smoothing:
          description: In regression, how far noisy targets are moved toward a boosted
            fit.
          maximum: 1.0
          minimum: 0.0
          type: number
        subtree_raising:
          description: Whether a child may take the place of its parent. For classes.
          type: boolean
        threshold_penalty:
          description: Whether a cut pays for the cuts that were tried.
          type: boolean
        thresholds:
          description: Where between two neighbouring values a cut lies.
          enum:
          - data_value
          - midpoint
          - round
          type: string
        weight_column:
          description: A numeric column of row weights.
          type:
          - string
          - 'null'
        weight_unit:
          description: The weight that counts as one row.
          maximum: 1000000000000000.0
          minimum: 0.0
          type: number
      type: object
    PaginationMetadata:
      additionalProperties: false
      properties:
        first_page:
          description: First available page number.
          type: integer
        last_page:
          description: Last available page number.
          type: integer
        next_page:
          description: Next page number.
          type: integer
        page:
          description: Current page number.
          type: integer
        previous_page:
          description: Previous page number.
          type: integer
        total:
          description: Total number of items.
          type: integer
        total_pages:
          description: Total number of pages.
          type: integer
      type: object
    Pair:
      additionalProperties: false
      properties:
        a:
          type: string
        b:
          type: string
        dataset_id:
          type: string
        difference:
          description: a's mean minus b's.
          type: number
        interval:
          description: 95%. Null where there is too little to estimate it from.
          items:
            type: number
          type:
          - array
          - 'null'
        p_adjusted:
          description: By Holm's method, among the pairs on this dataset.
          type:
          - number
          - 'null'
        p_value:
          description: From a corrected paired t-test, two-sided.
          type:
          - number
          - 'null'
        probabilities:
          anyOf:
          - $ref: '#/components/schemas/Probabilities'
          - type: 'null'
        same_trees:
          description: In every fold.
          type: boolean
        verdict:
          enum:
          - equivalent
          - a_better
          - b_better
          - undecided
          type: string
      required:
      - a
      - b
      - dataset_id
      - difference
      - interval
      - p_adjusted
      - p_value
      - probabilities
      - same_trees
      - verdict
      type: object
    PartedNode:
      additionalProperties: false
      properties:
        attribute:
          description: Null for a leaf.
          type:
          - string
          - 'null'
        branches:
          items:
            $ref: '#/components/schemas/Condition'
          type: array
        class:
          description: In classification.
          type: string
        node:
          type: integer
        value:
          description: In regression.
          type: number
        weight:
          type: number
      required:
      - attribute
      - branches
      - node
      - weight
      type: object
    Parting:
      additionalProperties: false
      properties:
        a:
          $ref: '#/components/schemas/PartedNode'
        b:
          $ref: '#/components/schemas/PartedNode'
        depth:
          type: integer
        kind:
          description: Other attributes; one attribute divided otherwise; a leaf and
            a split; two leaves.
          enum:
          - attribute
          - branches
          - leaf
          - class
          - value
          type: string
        path:
          description: The branches that lead here in both trees.
          items:
            $ref: '#/components/schemas/Step'
          type: array
      required:
      - a
      - b
      - depth
      - kind
      - path
      type: object
    Path:
      additionalProperties: false
      properties:
        class:
          type: string
        counts:
          description: In classification.
          items:
            type: number
          type: array
        deviation:
          description: 'In regression: that of the node''s training rows.'
          type: number
        interval:
          description: The lower and upper end. It is meant to hold 90% of new rows.
          items:
            type: number
          maxItems: 2
          minItems: 2
          type: array
        leaf:
          description: False if a category had no branch at that node.
          type: boolean
        node:
          description: Where the path ends.
          type: integer
        probabilities:
          additionalProperties:
            type: number
          type: object
        support:
          description: The node's training weight.
          type: number
        tests:
          items:
            $ref: '#/components/schemas/PathTest'
          type: array
        value:
          type: number
        weight:
          description: The part of the row that took this path.
          type: number
      required:
      - leaf
      - node
      - support
      - tests
      - weight
      type: object
    PathTest:
      additionalProperties: false
      properties:
        attribute:
          type: string
        missing:
          description: Whether this row lacks the value.
          type: boolean
        node:
          type: integer
        op:
          enum:
          - in
          - <=
          - '>'
          type: string
        share:
          description: The part of the row that took this branch.
          type: number
        value:
          description: 'With `<=` and `>`: a number or a date.'
          type: *id001
        values:
          description: With `in`.
          items:
            type: string
          type: array
      required:
      - attribute
      - missing
      - node
      - op
      - share
      type: object
    PrecisionRecallPoint:
      additionalProperties: false
      properties:
        precision:
          description: The share of the chosen rows that have the class.
          type:
          - number
          - 'null'
        recall:
          description: The share of the class's rows that are chosen.
          type:
          - number
          - 'null'
        threshold:
          description: Rows are chosen if their probability is at least this. null
            chooses none.
          type:
          - number
          - 'null'
      required:
      - precision
      - recall
      - threshold
      type: object
    PredictedGroup:
      additionalProperties: false
      properties:
        actual:
          description: Their mean target.
          type:
          - number
          - 'null'
        actual_range:
          description: The middle 90% of their targets.
          items:
            type: number
          type: array
        coverage:
          description: The share of them that lie in their interval.
          type:
          - number
          - 'null'
        interval:
          description: The mean ends of their intervals.
          items:
            type: number
          type: array
        predicted:
          description: Their mean prediction.
          type:
          - number
          - 'null'
        rmse:
          description: Among these rows.
          type:
          - number
          - 'null'
        rows:
          description: The weight of a group of rows with about the same prediction.
          type:
          - number
          - 'null'
      required:
      - actual
      - actual_range
      - coverage
      - interval
      - predicted
      - rmse
      - rows
      type: object
    Prediction:
      additionalProperties: false
      properties:
        class:
          type: string
        explanation:
          $ref: '#/components/schemas/Explanation'
        interval:
          description: The lower and upper end. It is meant to hold 90% of new rows.
          items:
            type: number
          maxItems: 2
          minItems: 2
          type: array
        kept:
          additionalProperties: {}
          type: object
        probabilities:
          additionalProperties:
            type: number
          type: object
        unseen:
          description: Attributes whose category had no branch, if any.
          items:
            type: string
          type: array
        value:
          type: number
      type: object
    PredictionDrift:
      additionalProperties: false
      properties:
        current:
          additionalProperties:
            type: number
          description: 'Its answers for these rows: each class''s share, or the `mean`
            and `deviation` of the values.'
          type: object
        drifted:
          type: boolean
        message:
          type: string
        training:
          additionalProperties:
            type: number
          description: 'The tree''s answers for its training rows: each class''s share,
            or the `mean` and `deviation` of the values.'
          type: object
      required:
      - current
      - drifted
      - message
      - training
      type: object
    PredictionProfile:
      additionalProperties: false
      properties:
        figures:
          description: Each class's share, or a mean and a deviation.
          items:
            type: number
          type: array
        nodes:
          maximum: 2147483647
          minimum: 0
          type: integer
        rows:
          maximum: 1099511627776
          minimum: 0
          type: integer
      required:
      - figures
      - nodes
      - rows
      type: object
    Predictions:
      additionalProperties: false
      properties:
        predictions:
          items:
            $ref: '#/components/schemas/Prediction'
          type: array
        tree_id:
          type: string
      required:
      - predictions
      - tree_id
      type: object
    Probabilities:
      additionalProperties: false
      properties:
        a_better:
          description: By more than `rope`.
          type: number
        b_better:
          description: By more than `rope`.
          type: number
        equivalent:
          description: Within `rope`.
          type: number
      required:
      - a_better
      - b_better
      - equivalent
      type: object
    Problem:
      additionalProperties: false
      properties:
        code:
          description: Stable, for programs to test.
          type: string
        column:
          type: string
        detail:
          description: The cause and the fix.
          type: string
        line:
          type: integer
        option:
          type: string
        request_id:
          type: string
        status:
          type: integer
        title:
          type: string
        type:
          type: string
      required:
      - code
      - detail
      - status
      - title
      - type
      type: object
    RankedMethod:
      additionalProperties: false
      properties:
        criterion:
          type: string
        label:
          type: string
        leaves:
          description: The geometric mean over the datasets.
          type: number
        mean:
          description: Over the datasets. For rmse and mae, as a share of each dataset's
            baseline.
          type: number
        mean_rank:
          description: 1 is best.
          type: number
      required:
      - criterion
      - label
      - leaves
      - mean
      - mean_rank
      type: object
    Ranks:
      additionalProperties: false
      properties:
        critical_difference:
          description: Nemenyi's, at 0.05.
          type: number
        datasets:
          description: Those that have every method.
          type: integer
        friedman:
          $ref: '#/components/schemas/Friedman'
        methods:
          description: Best first.
          items:
            $ref: '#/components/schemas/RankedMethod'
          type: array
        recommended:
          description: A method's label. Null when none deserves it.
          type:
          - string
          - 'null'
      required:
      - critical_difference
      - datasets
      - friedman
      - methods
      - recommended
      type: object
    Reading:
      additionalProperties: false
      properties:
        date_format:
          type:
          - string
          - 'null'
        decimal:
          description: Null if no cell has a mark.
          type:
          - string
          - 'null'
        delimiter:
          type:
          - string
          - 'null'
        encoding:
          type: string
        format:
          type: string
        header:
          type: boolean
        lines_skipped:
          description: Above the header.
          type: integer
        merged:
          description: The columns in which spellings like `Yes` and `yes` became
            one value.
          items:
            type: string
          type: array
        rows_left_out:
          description: For having no target, or holding totals.
          type: integer
        sheet:
          type: string
        units:
          additionalProperties:
            type: string
          description: By column, the unit of its numbers.
          type: object
      required:
      - date_format
      - decimal
      - format
      - rows_left_out
      type: object
    ResidualBin:
      additionalProperties: false
      properties:
        high:
          description: The next bin's `low`.
          type:
          - number
          - 'null'
        low:
          description: Of the actual value minus the predicted.
          type:
          - number
          - 'null'
        rows:
          description: The weight of the rows in between.
          type:
          - number
          - 'null'
      required:
      - high
      - low
      - rows
      type: object
    RocPoint:
      additionalProperties: false
      properties:
        false_positive_rate:
          description: The share of the other classes' rows that are chosen.
          type:
          - number
          - 'null'
        threshold:
          description: Rows are chosen if their probability is at least this. null
            chooses none.
          type:
          - number
          - 'null'
        true_positive_rate:
          description: The share of the class's rows that are chosen.
          type:
          - number
          - 'null'
      required:
      - false_positive_rate
      - threshold
      - true_positive_rate
      type: object
    RowPage:
      additionalProperties: false
      properties:
        items:
          description: In the file's order.
          items:
            additionalProperties: {}
            type: object
          type: array
        next:
          type:
          - string
          - 'null'
      required:
      - items
      - next
      type: object
    Run:
      additionalProperties: false
      properties:
        built_with:
          additionalProperties:
            type: string
          description: The versions of Gaintree and of a plug-in criterion's package,
            once it has succeeded.
          type:
          - object
          - 'null'
        created_at:
          format: date-time
          type: string
        criterion:
          type: string
        dataset_id:
          type: string
        error:
          anyOf:
          - $ref: '#/components/schemas/RunError'
          - type: 'null'
        experiment_id:
          type:
          - string
          - 'null'
        finished_at:
          format: date-time
          type:
          - string
          - 'null'
        id:
          type: string
        metrics:
          anyOf:
          - $ref: '#/components/schemas/Metrics'
          - type: 'null'
          description: From held-out rows. A list shows only the single figures.
        name:
          type:
          - string
          - 'null'
        options:
          $ref: '#/components/schemas/Options'
        progress:
          maximum: 1.0
          minimum: 0.0
          type: number
        started_at:
          format: date-time
          type:
          - string
          - 'null'
        status:
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          type: string
        tags:
          description: 'Strings, as ["baseline"] or as {"team": "risk"}.'
          examples: *id003
          oneOf:
          - *id004
          - *id005
        timing:
          anyOf:
          - $ref: '#/components/schemas/Timing'
          - type: 'null'
        tree_id:
          type:
          - string
          - 'null'
        validation:
          anyOf:
          - $ref: '#/components/schemas/Validation'
          - type: 'null'
        warnings:
          items:
            $ref: '#/components/schemas/RunWarning'
          type: array
      required:
      - built_with
      - created_at
      - criterion
      - dataset_id
      - error
      - experiment_id
      - finished_at
      - id
      - metrics
      - name
      - options
      - progress
      - started_at
      - status
      - tags
      - timing
      - tree_id
      - validation
      - warnings
      type: object
    RunError:
      additionalProperties: false
      properties:
        code:
          type: string
        column:
          type: string
        line:
          type: integer
        message:
          type: string
        option:
          type: string
      required:
      - code
      - message
      type: object
    RunPage:
      additionalProperties: false
      properties:
        items:
          items:
            $ref: '#/components/schemas/Run'
          type: array
        next:
          description: The next page's URL.
          type:
          - string
          - 'null'
      required:
      - items
      - next
      type: object
    RunWarning:
      additionalProperties: false
      properties:
        code:
          type: string
        message:
          description: What happened, and what to try.
          type: string
      required:
      - code
      - message
      type: object
    Selection:
      additionalProperties: false
      properties:
        chosen:
          $ref: '#/components/schemas/Configuration'
        folds:
          maximum: 2147483647
          minimum: 0
          type: integer
        left_out:
          description: The columns that look like ids.
          items:
            type: string
          type: array
        metric:
          description: 'What each `score` is: `log_loss`, `brier`, `cost` or `squared_error`.'
          type: string
        reason:
          type: string
        rows:
          maximum: 2147483647
          minimum: 0
          type: integer
        sizes:
          description: What each `max_leaves` would score.
          items:
            $ref: '#/components/schemas/Size'
          type: array
        tried:
          description: Each kind of tree at its best. A large table adds the winner,
            grown on more rows.
          items:
            $ref: '#/components/schemas/Tried'
          type: array
      required:
      - chosen
      - folds
      - reason
      - rows
      - tried
      type: object
    Size:
      additionalProperties: false
      properties:
        leaves:
          maximum: 2147483647
          minimum: 0
          type: integer
        score:
          type: number
      required:
      - leaves
      - score
      type: object
    Split:
      additionalProperties: false
      properties:
        attribute:
          type: string
        branches:
          items:
            $ref: '#/components/schemas/Branch'
          type: array
        gain:
          type: number
        raised:
          description: Whether pruning sent it other rows than it was chosen on.
          type: boolean
        score:
          type: number
      required:
      - attribute
      - branches
      - gain
      - score
      type: object
    Step:
      additionalProperties: false
      properties:
        attribute:
          type: string
        missing:
          description: Whether rows without the value take this branch alone.
          type: boolean
        op:
          enum:
          - in
          - <=
          - '>'
          type: string
        value:
          description: 'With `<=` and `>`: a number or a date.'
          type: *id001
        values:
          description: With `in`.
          items:
            type: string
          type: array
      required:
      - attribute
      - op
      type: object
    Timing:
      additionalProperties: false
      properties:
        build_seconds:
          type:
          - number
          - 'null'
        queued_seconds:
          type:
          - number
          - 'null'
        validation_seconds:
          type:
          - number
          - 'null'
      type: object
    Training:
      additionalProperties: false
      properties:
        attributes:
          additionalProperties:
            $ref: '#/components/schemas/AttributeProfile'
          type: object
        predictions:
          $ref: '#/components/schemas/PredictionProfile'
        rows:
          maximum: 1099511627776
          minimum: 0
          type: integer
        windows:
          description: Hashes of a few stretches of rows.
          items:
            type: string
          type: array
      required:
      - attributes
      - predictions
      - rows
      - windows
      type: object
    Tree:
      additionalProperties: false
      properties:
        attributes:
          items:
            $ref: '#/components/schemas/TreeAttribute'
          type: array
        built_with:
          additionalProperties:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00]*$
            type: string
          description: The version of each package that built it.
          type: object
        classes:
          description: In classification.
          items:
            type: string
          type: array
        criterion:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
        dataset_id:
          type:
          - string
          - 'null'
        format:
          maximum: 2147483647
          minimum: 1
          type: integer
        id:
          type: string
        information:
          items:
            $ref: '#/components/schemas/Level'
          type: array
        nodes:
          items:
            $ref: '#/components/schemas/Node'
          type: array
        options:
          $ref: '#/components/schemas/Options'
        reading:
          $ref: '#/components/schemas/Conventions'
        run_id:
          description: An imported tree has none.
          type:
          - string
          - 'null'
        selection:
          $ref: '#/components/schemas/Selection'
        summary:
          $ref: '#/components/schemas/TreeSummary'
        target:
          type: string
        task:
          description: '`classification` if it is absent.'
          enum:
          - classification
          - regression
          type: string
        training:
          $ref: '#/components/schemas/Training'
      required:
      - attributes
      - criterion
      - dataset_id
      - format
      - id
      - information
      - nodes
      - options
      - reading
      - run_id
      - summary
      - target
      type: object
    TreeAttribute:
      additionalProperties: false
      properties:
        categories:
          description: Of a categorical attribute that a node tests.
          items:
            type: string
          type: array
        importance:
          type: number
        name:
          type: string
        type:
          enum:
          - categorical
          - numeric
          - date
          type: string
      required:
      - importance
      - name
      - type
      type: object
    TreeDrift:
      additionalProperties: false
      properties:
        attributes:
          description: All that the tree tests.
          items:
            $ref: '#/components/schemas/AttributeDrift'
          type: array
        drifted:
          description: Attributes, the furthest first.
          items:
            type: string
          type: array
        note:
          description: Why the check is only partial.
          type:
          - string
          - 'null'
        predictions:
          $ref: '#/components/schemas/PredictionDrift'
        rows:
          type: integer
        sampled_rows:
          description: Very many rows are measured on a sample.
          type: integer
        summary:
          type: string
        training_rows:
          type: integer
        tree_id:
          type: string
      required:
      - attributes
      - drifted
      - note
      - predictions
      - rows
      - sampled_rows
      - summary
      - training_rows
      - tree_id
      type: object
    TreeEntry:
      additionalProperties: false
      properties:
        built_with:
          additionalProperties:
            type: string
          type:
          - object
          - 'null'
        created_at:
          format: date-time
          type: string
        criterion:
          type: string
        dataset_id:
          type:
          - string
          - 'null'
        experiment_id:
          type:
          - string
          - 'null'
        id:
          type: string
        name:
          type:
          - string
          - 'null'
        run_id:
          type:
          - string
          - 'null'
        summary:
          $ref: '#/components/schemas/TreeSummary'
        tags:
          description: 'Strings, as ["baseline"] or as {"team": "risk"}.'
          examples: *id003
          oneOf:
          - *id004
          - *id005
        task:
          enum:
          - classification
          - regression
          type: string
      required:
      - built_with
      - created_at
      - criterion
      - dataset_id
      - experiment_id
      - id
      - name
      - run_id
      - summary
      - tags
      - task
      type: object
    TreeEntryPage:
      additionalProperties: false
      properties:
        items:
          items:
            $ref: '#/components/schemas/TreeEntry'
          type: array
        next:
          description: The next page's URL.
          type:
          - string
          - 'null'
      required:
      - items
      - next
      type: object
    TreePair:
      additionalProperties: false
      properties:
        a:
          type: string
        b:
          type: string
        difference:
          description: a's mean minus b's.
          type: number
        interval:
          description: 95%. Null where there is too little to estimate it from.
          items:
            type: number
          type:
          - array
          - 'null'
        p_adjusted:
          description: By Holm's method, among the pairs on this dataset.
          type:
          - number
          - 'null'
        p_value:
          description: From a corrected paired t-test, two-sided.
          type:
          - number
          - 'null'
        probabilities:
          anyOf:
          - $ref: '#/components/schemas/Probabilities'
          - type: 'null'
        same_trees:
          description: In every fold.
          type: boolean
        verdict:
          enum:
          - equivalent
          - a_better
          - b_better
          - undecided
          type: string
      required:
      - a
      - b
      - difference
      - interval
      - p_adjusted
      - p_value
      - probabilities
      - same_trees
      - verdict
      type: object
    TreeResult:
      additionalProperties: false
      properties:
        beats_baseline:
          description: On `metric`, by more than chance.
          type: boolean
        drift:
          $ref: '#/components/schemas/Drift'
        metrics:
          $ref: '#/components/schemas/Metrics'
          description: A run's, with a single fold.
        tree_id:
          type: string
        warnings:
          items:
            $ref: '#/components/schemas/Adjustment'
          type: array
      required:
      - beats_baseline
      - drift
      - metrics
      - tree_id
      - warnings
      type: object
    TreeSummary:
      additionalProperties: false
      properties:
        depth:
          maximum: 2147483647
          minimum: 0
          type: integer
        leaves:
          maximum: 2147483647
          minimum: 0
          type: integer
        nodes:
          maximum: 2147483647
          minimum: 0
          type: integer
      required:
      - depth
      - leaves
      - nodes
      type: object
    Tried:
      additionalProperties: false
      properties:
        accuracy:
          description: Only in trees of release 0.1.0, like `brier`.
          type: number
        brier:
          type: number
        criterion:
          type: string
        leaves:
          description: The mean of the inner folds' trees.
          type: number
        options:
          $ref: '#/components/schemas/Options'
        score:
          type: number
      required:
      - criterion
      - leaves
      - options
      type: object
    UploadWarning:
      additionalProperties: false
      properties:
        code:
          type: string
        column:
          type: string
        line:
          type: integer
        message:
          type: string
        option:
          type: string
      required:
      - code
      - message
      type: object
    Validation:
      additionalProperties: false
      properties:
        folds:
          description: Stratified folds; 10 unless told.
          maximum: 10000
          minimum: 2
          type: integer
        group_by:
          description: A column whose rows with one value stay in one fold.
          type: string
        holdout:
          description: Instead of folds, the share of rows to test on.
          maximum: 1.0
          minimum: 0.0
          type: number
        repeats:
          maximum: 10000
          minimum: 1
          type: integer
        seed:
          maximum: 9223372036854775807
          minimum: 0
          type: integer
        test_dataset_id:
          description: Instead of folds, another dataset to test on.
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
        time_column:
          description: A date or numeric column. Every test row is later than its
            tree's training rows.
          type: string
      type: object
  securitySchemes:
    basic:
      scheme: basic
      type: http
    bearer:
      scheme: bearer
      type: http
info:
  description: Builds, stores and compares decision trees.
  title: Gaintree
  version: 0.1.0
openapi: 3.1.0
paths:
  /healthz:
    get:
      operationId: check_health
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
          description: OK
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Whether the process answers
      tags:
      - health
  /metrics:
    get:
      operationId: get_metrics
      responses:
        '200':
          content:
            text/plain:
              schema:
                type: string
          description: OK
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Metrics for Prometheus
      tags:
      - health
  /readyz:
    get:
      description: 'It is 503 while the database is down or read-only, or SQLite''s
        disk is full. The server migrates and

        compiles before it answers at all.'
      operationId: check_readiness
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
          description: OK
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Whether the database can be read and written
      tags:
      - health
  /v1/aliases:
    get:
      operationId: list_aliases
      parameters:
      - in: query
        name: limit
        required: false
        schema:
          default: 50
          maximum: 1000
          minimum: 1
          type: integer
      - description: Comes with the link in `next`.
        in: query
        name: cursor
        required: false
        schema:
          type: string
      - description: Only what is older than this. A date, or a time, which is in
          UTC unless it has an offset.
        in: query
        name: created_before
        required: false
        schema:
          format: date-time
          type: string
          x-maximum: '9999-01-01T00:00:00+00:00'
          x-minimum: '1900-01-01T00:00:00+00:00'
      - description: Only what is newer than this. A date, or a time, which is in
          UTC unless it has an offset.
        in: query
        name: created_after
        required: false
        schema:
          format: date-time
          type: string
          x-maximum: '9999-01-01T00:00:00+00:00'
          x-minimum: '1900-01-01T00:00:00+00:00'
      - in: query
        name: tree_id
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AliasPage'
          description: OK
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: List aliases
      tags:
      - aliases
  /v1/aliases/{name}:
    delete:
      operationId: delete_alias
      parameters:
      - description: Makes the change only if this is still the `ETag`, and else answers
          412.
        in: header
        name: If-Match
        schema:
          type: string
      responses:
        '204':
          description: No Content
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Delete an alias with its history, and keep its tree
      tags:
      - aliases
    get:
      operationId: get_alias
      parameters:
      - description: Answers 304 if this is still the `ETag`.
        in: header
        name: If-None-Match
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Alias'
          description: OK
          headers:
            ETag:
              schema:
                type: string
        '304':
          description: Not Modified
          headers:
            ETag:
              schema:
                type: string
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Get an alias
      tags:
      - aliases
    parameters:
    - in: path
      name: name
      required: true
      schema:
        minLength: 1
        type: string
    put:
      operationId: put_alias
      parameters:
      - description: Makes the change only if this is still the `ETag`, and else answers
          412.
        in: header
        name: If-Match
        schema:
          type: string
      - description: '`*` makes it only if it does not exist, and else answers 412.'
        in: header
        name: If-None-Match
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AliasTarget'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Alias'
          description: Moved
          headers:
            ETag:
              schema:
                type: string
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Alias'
          description: Created
          headers:
            ETag:
              schema:
                type: string
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Make or move an alias
      tags:
      - aliases
  /v1/aliases/{name}/history:
    get:
      operationId: get_alias_history
      parameters:
      - in: query
        name: limit
        required: false
        schema:
          default: 50
          maximum: 1000
          minimum: 1
          type: integer
      - description: Comes with the link in `next`.
        in: query
        name: cursor
        required: false
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AliasMovePage'
          description: OK
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: List an alias's moves
      tags:
      - aliases
    parameters:
    - in: path
      name: name
      required: true
      schema:
        minLength: 1
        type: string
  /v1/aliases/{name}/rollback:
    parameters:
    - description: Makes the change only if this is still the `ETag`, and else answers
        412.
      in: header
      name: If-Match
      schema:
        type: string
    - in: path
      name: name
      required: true
      schema:
        minLength: 1
        type: string
    post:
      description: Each call goes further back, so send `Idempotency-Key` or `If-Match`
        if you may retry.
      operationId: roll_back_alias
      parameters:
      - description: Within a day, the same request with the same key answers with
          what the first one made.
        in: header
        name: Idempotency-Key
        required: false
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Alias'
          description: OK
          headers:
            ETag:
              schema:
                type: string
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Move an alias back to the tree before
      tags:
      - aliases
  /v1/comparison:
    get:
      description: Runs on one dataset must have been validated on the same folds.
      operationId: get_comparison
      parameters:
      - description: '`wait=N` holds the answer until the work ends or N seconds pass.'
        in: header
        name: Prefer
        required: false
        schema:
          example: wait=30
          type: string
      - description: By default accuracy, or r2 in regression.
        in: query
        name: metric
        required: false
        schema:
          default: null
          enum:
          - accuracy
          - balanced_accuracy
          - macro_f1
          - kappa
          - log_loss
          - roc_auc
          - average_precision
          - brier
          - cost
          - r2
          - rmse
          - mae
          - coverage
          - null
          type:
          - string
          - 'null'
      - description: The largest difference that counts as equivalent. By default
          0.01, which is one point, or for brier, rmse and mae 1% of the baseline's
          figure.
        in: query
        name: rope
        required: false
        schema:
          default: null
          minimum: 0.0
          type:
          - number
          - 'null'
      - description: What a CSV has a row for.
        in: query
        name: table
        required: false
        schema:
          default: runs
          enum:
          - runs
          - pairs
          - ranks
          type: string
      - description: Run ids.
        explode: true
        in: query
        name: run
        required: true
        schema:
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00]*$
            type: string
          maxItems: 1000
          minItems: 1
          type: array
        style: form
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Comparison'
            text/csv:
              schema:
                type: string
          description: JSON, unless `Accept` asks for another of these.
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Compare any stored runs
      tags:
      - comparisons
  /v1/comparison.csv:
    get:
      description: Runs on one dataset must have been validated on the same folds.
      operationId: get_comparison_as_csv
      parameters:
      - description: '`wait=N` holds the answer until the work ends or N seconds pass.'
        in: header
        name: Prefer
        required: false
        schema:
          example: wait=30
          type: string
      - description: By default accuracy, or r2 in regression.
        in: query
        name: metric
        required: false
        schema:
          default: null
          enum:
          - accuracy
          - balanced_accuracy
          - macro_f1
          - kappa
          - log_loss
          - roc_auc
          - average_precision
          - brier
          - cost
          - r2
          - rmse
          - mae
          - coverage
          - null
          type:
          - string
          - 'null'
      - description: The largest difference that counts as equivalent. By default
          0.01, which is one point, or for brier, rmse and mae 1% of the baseline's
          figure.
        in: query
        name: rope
        required: false
        schema:
          default: null
          minimum: 0.0
          type:
          - number
          - 'null'
      - description: What a CSV has a row for.
        in: query
        name: table
        required: false
        schema:
          default: runs
          enum:
          - runs
          - pairs
          - ranks
          type: string
      - description: Run ids.
        explode: true
        in: query
        name: run
        required: true
        schema:
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00]*$
            type: string
          maxItems: 1000
          minItems: 1
          type: array
        style: form
      responses:
        '200':
          content:
            text/csv:
              schema:
                type: string
          description: OK
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Compare any stored runs, as a .csv file
      tags:
      - comparisons
  /v1/criteria:
    get:
      description: A run may also name `auto`, which chooses among them.
      operationId: list_criteria
      parameters:
      - in: query
        name: task
        required: false
        schema:
          enum:
          - classification
          - regression
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Criteria'
          description: OK
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: List the criteria
      tags:
      - criteria
  /v1/datasets:
    get:
      operationId: list_datasets
      parameters:
      - in: query
        name: limit
        required: false
        schema:
          default: 50
          maximum: 1000
          minimum: 1
          type: integer
      - description: Comes with the link in `next`.
        in: query
        name: cursor
        required: false
        schema:
          type: string
      - description: Only what is older than this. A date, or a time, which is in
          UTC unless it has an offset.
        in: query
        name: created_before
        required: false
        schema:
          format: date-time
          type: string
          x-maximum: '9999-01-01T00:00:00+00:00'
          x-minimum: '1900-01-01T00:00:00+00:00'
      - description: Only what is newer than this. A date, or a time, which is in
          UTC unless it has an offset.
        in: query
        name: created_after
        required: false
        schema:
          format: date-time
          type: string
          x-maximum: '9999-01-01T00:00:00+00:00'
          x-minimum: '1900-01-01T00:00:00+00:00'
      - in: query
        name: name
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - description: A tag, a key or `key:value`. When repeated, all must be there.
        explode: true
        in: query
        name: tag
        required: false
        schema:
          items:
            type: string
          maxItems: 10
          type: array
        style: form
      - in: query
        name: fingerprint
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - in: query
        name: task
        required: false
        schema:
          enum:
          - classification
          - regression
          type: string
      - in: query
        name: parent_id
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DatasetPage'
          description: OK
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: List datasets
      tags:
      - datasets
    post:
      description: The body is the file, or multipart with the field `file`. JSON
        needs `target`.
      operationId: create_dataset
      parameters:
      - description: Within a day, the same request with the same key answers with
          what the first one made.
        in: header
        name: Idempotency-Key
        required: false
        schema:
          type: string
      - description: Overrides the content type and the file's name.
        in: query
        name: format
        required: false
        schema:
          enum:
          - csv
          - tsv
          - json
          - jsonl
          - parquet
          - xlsx
          - arff
          type: string
      - description: 'Of text, if it is not UTF-8: `cp1252`, `utf-16`.'
        in: query
        name: encoding
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - description: One character, `tab` or `space`.
        in: query
        name: delimiter
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - description: The decimal mark.
        in: query
        name: decimal
        required: false
        schema:
          enum:
          - .
          - ','
          type: string
      - description: Like `DD/MM/YYYY`, or a `strptime` pattern.
        in: query
        name: date_format
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - description: When false, the columns are `column_1`, `column_2` and so on.
        in: query
        name: header
        required: false
        schema:
          type: boolean
      - description: The lines above the header.
        in: query
        name: skip
        required: false
        schema:
          maximum: 10000
          minimum: 0
          type: integer
      - description: A workbook's sheet, by name or by number from 1.
        in: query
        name: sheet
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - description: More markers of a missing value.
        explode: true
        in: query
        name: missing
        required: false
        schema:
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00]*$
            type: string
          type: array
        style: form
      - description: By default, over 20 different numbers are a quantity, unless
          they count from 0 or 1.
        in: query
        name: task
        required: false
        schema:
          enum:
          - classification
          - regression
          type: string
      - description: Columns to read as categories.
        explode: true
        in: query
        name: categorical
        required: false
        schema:
          items:
            type: string
          type: array
        style: form
      - description: Columns to read as numbers.
        explode: true
        in: query
        name: numeric
        required: false
        schema:
          items:
            type: string
          type: array
        style: form
      - in: query
        name: name
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - explode: true
        in: query
        name: tags
        required: false
        schema:
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00]*$
            type: string
          maxItems: 50
          type: array
        style: form
      - description: The column to predict. By default the last; JSON must name it.
        in: query
        name: target
        required: false
        schema:
          type: string
      - description: Merge all values that differ only by case, or none. By default,
          only plain words.
        in: query
        name: fold_case
        required: false
        schema:
          type: boolean
      requestBody:
        content:
          application/json:
            example:
              rows:
              - humidity: 65
                outlook: sunny
                wind: 'no'
            schema:
              properties:
                rows:
                  items:
                    type: object
                  type: array
              required:
              - rows
              type: object
          application/octet-stream:
            schema:
              format: binary
              type: string
          multipart/form-data:
            schema:
              properties:
                file:
                  format: binary
                  type: string
              required:
              - file
              type: object
          text/csv:
            example: 'wind,play

              weak,yes

              strong,no

              '
            schema:
              type: string
        description: Delimited text, JSON, JSON Lines, Parquet, xlsx or ARFF, gzipped
          or not.
        required: true
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Dataset'
          description: Created
          headers:
            Location:
              description: The new resource.
              schema:
                type: string
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Upload a table
      tags:
      - datasets
  /v1/datasets/{dataset_id}:
    delete:
      description: 'If runs were trained on it, this needs `cascade=true`, which deletes
        them, their trees and the trees''

        aliases. Its evaluations and the runs that were only tested on it stay; one
        that has not ended needs

        `cascade=true`, which cancels it.'
      operationId: delete_dataset
      parameters:
      - description: Also delete whatever depends on it.
        in: query
        name: cascade
        required: false
        schema:
          default: false
          type: boolean
      responses:
        '204':
          description: No Content
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Delete a dataset
      tags:
      - datasets
    get:
      operationId: get_dataset
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Dataset'
          description: OK
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Get a dataset
      tags:
      - datasets
    parameters:
    - in: path
      name: dataset_id
      required: true
      schema:
        minLength: 1
        type: string
    patch:
      operationId: relabel_dataset
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Labels'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Dataset'
          description: OK
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Change a dataset's name or tags
      tags:
      - datasets
  /v1/datasets/{dataset_id}/bias:
    get:
      operationId: get_bias
      parameters:
      - description: Noise columns of each kind.
        in: query
        name: trials
        required: false
        schema:
          default: 100
          maximum: 1000
          minimum: 1
          type: integer
      - in: query
        name: seed
        required: false
        schema:
          default: 0
          maximum: 9223372036854775807
          minimum: 0
          type: integer
      - description: A column that is not to count as real, such as an id.
        explode: true
        in: query
        name: ignore
        required: false
        schema:
          items:
            type: string
          type: array
        style: form
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Bias'
          description: OK
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Set columns of noise against a dataset's attributes
      tags:
      - bias
    parameters:
    - in: path
      name: dataset_id
      required: true
      schema:
        minLength: 1
        type: string
  /v1/datasets/{dataset_id}/gains:
    get:
      description: Textbook figures, with no minimum of cases and no threshold penalty.
        A number shows its best cut.
      operationId: get_dataset_gains
      parameters:
      - description: Decimals to round figures to.
        in: query
        name: precision
        required: false
        schema:
          maximum: 17
          minimum: 0
          type: integer
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GainTable'
          description: OK
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Get a dataset's gain table
      tags:
      - gains
    parameters:
    - in: path
      name: dataset_id
      required: true
      schema:
        minLength: 1
        type: string
  /v1/datasets/{dataset_id}/rows:
    delete:
      description: Its runs and trees stay. While a run on it has not ended, this
        needs `cascade=true`, which cancels it.
      operationId: erase_rows
      parameters:
      - description: Also delete whatever depends on it.
        in: query
        name: cascade
        required: false
        schema:
          default: false
          type: boolean
      responses:
        '204':
          description: No Content
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Erase a dataset's rows
      tags:
      - datasets
    get:
      operationId: get_rows
      parameters:
      - in: query
        name: limit
        required: false
        schema:
          default: 100
          maximum: 10000
          minimum: 1
          type: integer
      - description: Rows to pass over.
        in: query
        name: cursor
        required: false
        schema:
          default: 0
          maximum: 9007199254740992
          minimum: 0
          type: integer
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RowPage'
            application/vnd.apache.parquet:
              schema:
                format: binary
                type: string
            text/csv:
              schema:
                type: string
          description: JSON, unless `Accept` asks for another of these.
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Get a dataset's rows
      tags:
      - datasets
    parameters:
    - in: path
      name: dataset_id
      required: true
      schema:
        minLength: 1
        type: string
  /v1/datasets/{dataset_id}/rows.csv:
    get:
      operationId: get_rows_as_csv
      parameters: []
      responses:
        '200':
          content:
            text/csv:
              schema:
                type: string
          description: OK
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Get a dataset's rows, as a .csv file
      tags:
      - datasets
    parameters:
    - in: path
      name: dataset_id
      required: true
      schema:
        minLength: 1
        type: string
  /v1/datasets/{dataset_id}/rows.parquet:
    get:
      operationId: get_rows_as_parquet
      parameters: []
      responses:
        '200':
          content:
            application/octet-stream:
              schema:
                format: binary
                type: string
            application/vnd.apache.parquet:
              schema:
                format: binary
                type: string
          description: OK
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Get a dataset's rows, as a .parquet file
      tags:
      - datasets
    parameters:
    - in: path
      name: dataset_id
      required: true
      schema:
        minLength: 1
        type: string
  /v1/datasets/{dataset_id}/versions:
    parameters:
    - in: path
      name: dataset_id
      required: true
      schema:
        minLength: 1
        type: string
    post:
      description: 'The new dataset has this one''s rows, and then those in the body,
        if there is one. It takes this one''s

        name, target and types, unless the options change them.'
      operationId: create_version
      parameters:
      - description: Within a day, the same request with the same key answers with
          what the first one made.
        in: header
        name: Idempotency-Key
        required: false
        schema:
          type: string
      - description: Overrides the content type and the file's name.
        in: query
        name: format
        required: false
        schema:
          enum:
          - csv
          - tsv
          - json
          - jsonl
          - parquet
          - xlsx
          - arff
          type: string
      - description: 'Of text, if it is not UTF-8: `cp1252`, `utf-16`.'
        in: query
        name: encoding
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - description: One character, `tab` or `space`.
        in: query
        name: delimiter
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - description: The decimal mark.
        in: query
        name: decimal
        required: false
        schema:
          enum:
          - .
          - ','
          type: string
      - description: Like `DD/MM/YYYY`, or a `strptime` pattern.
        in: query
        name: date_format
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - description: When false, the columns are `column_1`, `column_2` and so on.
        in: query
        name: header
        required: false
        schema:
          type: boolean
      - description: The lines above the header.
        in: query
        name: skip
        required: false
        schema:
          maximum: 10000
          minimum: 0
          type: integer
      - description: A workbook's sheet, by name or by number from 1.
        in: query
        name: sheet
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - description: More markers of a missing value.
        explode: true
        in: query
        name: missing
        required: false
        schema:
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00]*$
            type: string
          type: array
        style: form
      - description: By default, over 20 different numbers are a quantity, unless
          they count from 0 or 1.
        in: query
        name: task
        required: false
        schema:
          enum:
          - classification
          - regression
          type: string
      - description: Columns to read as categories.
        explode: true
        in: query
        name: categorical
        required: false
        schema:
          items:
            type: string
          type: array
        style: form
      - description: Columns to read as numbers.
        explode: true
        in: query
        name: numeric
        required: false
        schema:
          items:
            type: string
          type: array
        style: form
      - in: query
        name: name
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - explode: true
        in: query
        name: tags
        required: false
        schema:
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00]*$
            type: string
          maxItems: 50
          type: array
        style: form
      - description: The column to predict. By default the parent's.
        in: query
        name: target
        required: false
        schema:
          type: string
      - description: Columns to leave out.
        explode: true
        in: query
        name: drop
        required: false
        schema:
          items:
            type: string
          type: array
        style: form
      - description: Keep only so many rows, counted from the end.
        in: query
        name: keep_last
        required: false
        schema:
          maximum: 9007199254740992
          minimum: 1
          type: integer
      requestBody:
        content:
          application/json:
            example:
              rows:
              - humidity: 65
                outlook: sunny
                wind: 'no'
            schema:
              properties:
                rows:
                  items:
                    type: object
                  type: array
              required:
              - rows
              type: object
          application/octet-stream:
            schema:
              format: binary
              type: string
          multipart/form-data:
            schema:
              properties:
                file:
                  format: binary
                  type: string
              required:
              - file
              type: object
          text/csv:
            example: 'wind,play

              weak,yes

              strong,no

              '
            schema:
              type: string
        description: Delimited text, JSON, JSON Lines, Parquet, xlsx or ARFF, gzipped
          or not.
        required: false
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Dataset'
          description: Created
          headers:
            Location:
              description: The new resource.
              schema:
                type: string
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Make a version of a dataset
      tags:
      - datasets
  /v1/evaluations:
    get:
      operationId: list_evaluations
      parameters:
      - in: query
        name: limit
        required: false
        schema:
          default: 50
          maximum: 1000
          minimum: 1
          type: integer
      - description: Comes with the link in `next`.
        in: query
        name: cursor
        required: false
        schema:
          type: string
      - description: Only what is older than this. A date, or a time, which is in
          UTC unless it has an offset.
        in: query
        name: created_before
        required: false
        schema:
          format: date-time
          type: string
          x-maximum: '9999-01-01T00:00:00+00:00'
          x-minimum: '1900-01-01T00:00:00+00:00'
      - description: Only what is newer than this. A date, or a time, which is in
          UTC unless it has an offset.
        in: query
        name: created_after
        required: false
        schema:
          format: date-time
          type: string
          x-maximum: '9999-01-01T00:00:00+00:00'
          x-minimum: '1900-01-01T00:00:00+00:00'
      - in: query
        name: name
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - description: A tag, a key or `key:value`. When repeated, all must be there.
        explode: true
        in: query
        name: tag
        required: false
        schema:
          items:
            type: string
          maxItems: 10
          type: array
        style: form
      - in: query
        name: dataset_id
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - description: A tree's id or `@alias`.
        in: query
        name: tree_id
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - in: query
        name: status
        required: false
        schema:
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/EvaluationEntryPage'
          description: OK
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: List evaluations
      tags:
      - evaluations
    post:
      operationId: create_evaluation
      parameters:
      - description: Within a day, the same request with the same key answers with
          what the first one made.
        in: header
        name: Idempotency-Key
        required: false
        schema:
          type: string
      - description: '`wait=N` holds the answer until the work ends or N seconds pass.'
        in: header
        name: Prefer
        required: false
        schema:
          example: wait=30
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewEvaluation'
        required: true
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Evaluation'
          description: The evaluation has ended
          headers:
            Location:
              description: The new resource.
              schema:
                type: string
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Evaluation'
          description: The evaluation is queued or running
          headers:
            Location:
              description: The new resource.
              schema:
                type: string
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Start an evaluation
      tags:
      - evaluations
  /v1/evaluations/{evaluation_id}:
    delete:
      description: Nothing depends on one, so `cascade` makes no difference.
      operationId: delete_evaluation
      parameters:
      - description: Also delete whatever depends on it.
        in: query
        name: cascade
        required: false
        schema:
          default: false
          type: boolean
      responses:
        '204':
          description: No Content
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Delete an evaluation
      tags:
      - evaluations
    get:
      operationId: get_evaluation
      parameters:
      - description: '`wait=N` holds the answer until the work ends or N seconds pass.'
        in: header
        name: Prefer
        required: false
        schema:
          example: wait=30
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Evaluation'
          description: OK
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Get an evaluation
      tags:
      - evaluations
    parameters:
    - in: path
      name: evaluation_id
      required: true
      schema:
        minLength: 1
        type: string
    patch:
      operationId: relabel_evaluation
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Labels'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Evaluation'
          description: OK
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Change an evaluation's name or tags
      tags:
      - evaluations
  /v1/evaluations/{evaluation_id}/cancel:
    parameters:
    - in: path
      name: evaluation_id
      required: true
      schema:
        minLength: 1
        type: string
    post:
      description: One that has ended stays as it is.
      operationId: cancel_evaluation
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Evaluation'
          description: OK
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Cancel an evaluation
      tags:
      - evaluations
  /v1/evaluations/{evaluation_id}/curves:
    get:
      description: ROC, precision-recall, lift and calibration for one class; in regression,
        predictions and residuals.
      operationId: get_evaluation_curves
      parameters:
      - description: '`wait=N` holds the answer until the work ends or N seconds pass.'
        in: header
        name: Prefer
        required: false
        schema:
          example: wait=30
          type: string
      - description: The class to set against the rest. Of two classes, the rarer
          unless told.
        in: query
        name: class
        required: false
        schema:
          default: null
          type:
          - string
          - 'null'
      - description: A tree's id, or its `@alias` as it was posted. The first unless
          told.
        in: query
        name: tree_id
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/EvaluationCurves'
          description: OK
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Get the curves of an evaluation's tree
      tags:
      - evaluations
    parameters:
    - in: path
      name: evaluation_id
      required: true
      schema:
        minLength: 1
        type: string
  /v1/experiments:
    get:
      operationId: list_experiments
      parameters:
      - in: query
        name: limit
        required: false
        schema:
          default: 50
          maximum: 1000
          minimum: 1
          type: integer
      - description: Comes with the link in `next`.
        in: query
        name: cursor
        required: false
        schema:
          type: string
      - description: Only what is older than this. A date, or a time, which is in
          UTC unless it has an offset.
        in: query
        name: created_before
        required: false
        schema:
          format: date-time
          type: string
          x-maximum: '9999-01-01T00:00:00+00:00'
          x-minimum: '1900-01-01T00:00:00+00:00'
      - description: Only what is newer than this. A date, or a time, which is in
          UTC unless it has an offset.
        in: query
        name: created_after
        required: false
        schema:
          format: date-time
          type: string
          x-maximum: '9999-01-01T00:00:00+00:00'
          x-minimum: '1900-01-01T00:00:00+00:00'
      - in: query
        name: name
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - description: A tag, a key or `key:value`. When repeated, all must be there.
        explode: true
        in: query
        name: tag
        required: false
        schema:
          items:
            type: string
          maxItems: 10
          type: array
        style: form
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ExperimentEntryPage'
          description: OK
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: List experiments
      tags:
      - experiments
    post:
      operationId: create_experiment
      parameters:
      - description: Within a day, the same request with the same key answers with
          what the first one made.
        in: header
        name: Idempotency-Key
        required: false
        schema:
          type: string
      - description: '`wait=N` holds the answer until the work ends or N seconds pass.'
        in: header
        name: Prefer
        required: false
        schema:
          example: wait=30
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewExperiment'
        required: true
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Experiment'
          description: The experiment has ended
          headers:
            Location:
              description: The new resource.
              schema:
                type: string
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Experiment'
          description: The experiment is queued or running
          headers:
            Location:
              description: The new resource.
              schema:
                type: string
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Start an experiment
      tags:
      - experiments
  /v1/experiments/{experiment_id}:
    delete:
      description: While it has runs, this needs `cascade=true`.
      operationId: delete_experiment
      parameters:
      - description: Also delete whatever depends on it.
        in: query
        name: cascade
        required: false
        schema:
          default: false
          type: boolean
      responses:
        '204':
          description: No Content
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Delete an experiment, with its runs and their trees
      tags:
      - experiments
    get:
      operationId: get_experiment
      parameters:
      - description: '`wait=N` holds the answer until the work ends or N seconds pass.'
        in: header
        name: Prefer
        required: false
        schema:
          example: wait=30
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Experiment'
          description: OK
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Get an experiment
      tags:
      - experiments
    parameters:
    - in: path
      name: experiment_id
      required: true
      schema:
        minLength: 1
        type: string
    patch:
      operationId: relabel_experiment
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Labels'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Experiment'
          description: OK
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Change an experiment's name or tags
      tags:
      - experiments
  /v1/experiments/{experiment_id}/cancel:
    parameters:
    - in: path
      name: experiment_id
      required: true
      schema:
        minLength: 1
        type: string
    post:
      description: The runs that have ended are kept, and can be compared.
      operationId: cancel_experiment
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Experiment'
          description: OK
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Cancel an experiment
      tags:
      - experiments
  /v1/experiments/{experiment_id}/comparison:
    get:
      description: Until all have ended, the answer is 409.
      operationId: get_experiment_comparison
      parameters:
      - description: '`wait=N` holds the answer until the work ends or N seconds pass.'
        in: header
        name: Prefer
        required: false
        schema:
          example: wait=30
          type: string
      - description: By default accuracy, or r2 in regression.
        in: query
        name: metric
        required: false
        schema:
          default: null
          enum:
          - accuracy
          - balanced_accuracy
          - macro_f1
          - kappa
          - log_loss
          - roc_auc
          - average_precision
          - brier
          - cost
          - r2
          - rmse
          - mae
          - coverage
          - null
          type:
          - string
          - 'null'
      - description: The largest difference that counts as equivalent. By default
          0.01, which is one point, or for brier, rmse and mae 1% of the baseline's
          figure.
        in: query
        name: rope
        required: false
        schema:
          default: null
          minimum: 0.0
          type:
          - number
          - 'null'
      - description: What a CSV has a row for.
        in: query
        name: table
        required: false
        schema:
          default: runs
          enum:
          - runs
          - pairs
          - ranks
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Comparison'
            text/csv:
              schema:
                type: string
          description: JSON, unless `Accept` asks for another of these.
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Compare an experiment's runs
      tags:
      - comparisons
    parameters:
    - in: path
      name: experiment_id
      required: true
      schema:
        minLength: 1
        type: string
  /v1/experiments/{experiment_id}/comparison.csv:
    get:
      description: Until all have ended, the answer is 409.
      operationId: get_experiment_comparison_as_csv
      parameters:
      - description: '`wait=N` holds the answer until the work ends or N seconds pass.'
        in: header
        name: Prefer
        required: false
        schema:
          example: wait=30
          type: string
      - description: By default accuracy, or r2 in regression.
        in: query
        name: metric
        required: false
        schema:
          default: null
          enum:
          - accuracy
          - balanced_accuracy
          - macro_f1
          - kappa
          - log_loss
          - roc_auc
          - average_precision
          - brier
          - cost
          - r2
          - rmse
          - mae
          - coverage
          - null
          type:
          - string
          - 'null'
      - description: The largest difference that counts as equivalent. By default
          0.01, which is one point, or for brier, rmse and mae 1% of the baseline's
          figure.
        in: query
        name: rope
        required: false
        schema:
          default: null
          minimum: 0.0
          type:
          - number
          - 'null'
      - description: What a CSV has a row for.
        in: query
        name: table
        required: false
        schema:
          default: runs
          enum:
          - runs
          - pairs
          - ranks
          type: string
      responses:
        '200':
          content:
            text/csv:
              schema:
                type: string
          description: OK
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Compare an experiment's runs, as a .csv file
      tags:
      - comparisons
    parameters:
    - in: path
      name: experiment_id
      required: true
      schema:
        minLength: 1
        type: string
  /v1/runs:
    get:
      operationId: list_runs
      parameters:
      - in: query
        name: limit
        required: false
        schema:
          default: 50
          maximum: 1000
          minimum: 1
          type: integer
      - description: Comes with the link in `next`.
        in: query
        name: cursor
        required: false
        schema:
          type: string
      - description: Only what is older than this. A date, or a time, which is in
          UTC unless it has an offset.
        in: query
        name: created_before
        required: false
        schema:
          format: date-time
          type: string
          x-maximum: '9999-01-01T00:00:00+00:00'
          x-minimum: '1900-01-01T00:00:00+00:00'
      - description: Only what is newer than this. A date, or a time, which is in
          UTC unless it has an offset.
        in: query
        name: created_after
        required: false
        schema:
          format: date-time
          type: string
          x-maximum: '9999-01-01T00:00:00+00:00'
          x-minimum: '1900-01-01T00:00:00+00:00'
      - in: query
        name: name
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - description: A tag, a key or `key:value`. When repeated, all must be there.
        explode: true
        in: query
        name: tag
        required: false
        schema:
          items:
            type: string
          maxItems: 10
          type: array
        style: form
      - in: query
        name: dataset_id
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - in: query
        name: experiment_id
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - in: query
        name: criterion
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - in: query
        name: status
        required: false
        schema:
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          type: string
      - description: Lists the runs that have this metric, lowest first; with `-`,
          highest first.
        in: query
        name: sort
        required: false
        schema:
          enum:
          - accuracy
          - -accuracy
          - balanced_accuracy
          - -balanced_accuracy
          - macro_f1
          - -macro_f1
          - kappa
          - -kappa
          - log_loss
          - -log_loss
          - roc_auc
          - -roc_auc
          - average_precision
          - -average_precision
          - brier
          - -brier
          - cost
          - -cost
          - r2
          - -r2
          - rmse
          - -rmse
          - mae
          - -mae
          - coverage
          - -coverage
          - leaves
          - -leaves
          - depth
          - -depth
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RunPage'
          description: OK
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: List runs
      tags:
      - runs
    post:
      operationId: create_run
      parameters:
      - description: Within a day, the same request with the same key answers with
          what the first one made.
        in: header
        name: Idempotency-Key
        required: false
        schema:
          type: string
      - description: '`wait=N` holds the answer until the work ends or N seconds pass.'
        in: header
        name: Prefer
        required: false
        schema:
          example: wait=30
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewRun'
        required: true
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
          description: The run has ended
          headers:
            Location:
              description: The new resource.
              schema:
                type: string
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
          description: The run is queued or running
          headers:
            Location:
              description: The new resource.
              schema:
                type: string
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Start a run
      tags:
      - runs
  /v1/runs/{run_id}:
    delete:
      description: If an alias names the tree, or the run is part of an experiment,
        this needs `cascade=true`.
      operationId: delete_run
      parameters:
      - description: Also delete whatever depends on it.
        in: query
        name: cascade
        required: false
        schema:
          default: false
          type: boolean
      responses:
        '204':
          description: No Content
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Delete a run and its tree
      tags:
      - runs
    get:
      operationId: get_run
      parameters:
      - description: '`wait=N` holds the answer until the work ends or N seconds pass.'
        in: header
        name: Prefer
        required: false
        schema:
          example: wait=30
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
          description: OK
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Get a run
      tags:
      - runs
    parameters:
    - in: path
      name: run_id
      required: true
      schema:
        minLength: 1
        type: string
    patch:
      operationId: relabel_run
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Labels'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
          description: OK
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Change a run's name or tags
      tags:
      - runs
  /v1/runs/{run_id}/cancel:
    parameters:
    - in: path
      name: run_id
      required: true
      schema:
        minLength: 1
        type: string
    post:
      description: A run that has ended stays as it is.
      operationId: cancel_run
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
          description: OK
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Cancel a run
      tags:
      - runs
  /v1/runs/{run_id}/curves:
    get:
      description: 'From the held-out rows of all folds: ROC, precision-recall, lift
        and calibration for one class; in

        regression, predictions and residuals.'
      operationId: get_curves
      parameters:
      - description: '`wait=N` holds the answer until the work ends or N seconds pass.'
        in: header
        name: Prefer
        required: false
        schema:
          example: wait=30
          type: string
      - description: The class to set against the rest. Of two classes, the rarer
          unless told.
        in: query
        name: class
        required: false
        schema:
          default: null
          type:
          - string
          - 'null'
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Curves'
          description: OK
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Get a run's curves
      tags:
      - runs
    parameters:
    - in: path
      name: run_id
      required: true
      schema:
        minLength: 1
        type: string
  /v1/trees:
    get:
      description: The filters and the order are those of the trees' runs, or of their
        imports.
      operationId: list_trees
      parameters:
      - in: query
        name: limit
        required: false
        schema:
          default: 50
          maximum: 1000
          minimum: 1
          type: integer
      - description: Comes with the link in `next`.
        in: query
        name: cursor
        required: false
        schema:
          type: string
      - description: Only what is older than this. A date, or a time, which is in
          UTC unless it has an offset.
        in: query
        name: created_before
        required: false
        schema:
          format: date-time
          type: string
          x-maximum: '9999-01-01T00:00:00+00:00'
          x-minimum: '1900-01-01T00:00:00+00:00'
      - description: Only what is newer than this. A date, or a time, which is in
          UTC unless it has an offset.
        in: query
        name: created_after
        required: false
        schema:
          format: date-time
          type: string
          x-maximum: '9999-01-01T00:00:00+00:00'
          x-minimum: '1900-01-01T00:00:00+00:00'
      - in: query
        name: name
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - description: A tag, a key or `key:value`. When repeated, all must be there.
        explode: true
        in: query
        name: tag
        required: false
        schema:
          items:
            type: string
          maxItems: 10
          type: array
        style: form
      - in: query
        name: dataset_id
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - in: query
        name: experiment_id
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - in: query
        name: criterion
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - in: query
        name: status
        required: false
        schema:
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          type: string
      - in: query
        name: run_id
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TreeEntryPage'
          description: OK
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: List trees
      tags:
      - trees
    post:
      description: The tree gets a new id, and has no run or dataset.
      operationId: import_tree
      parameters:
      - description: Within a day, the same request with the same key answers with
          what the first one made.
        in: header
        name: Idempotency-Key
        required: false
        schema:
          type: string
      - in: query
        name: name
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - explode: true
        in: query
        name: tags
        required: false
        schema:
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00]*$
            type: string
          maxItems: 50
          type: array
        style: form
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Tree'
        required: true
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TreeEntry'
          description: Created
          headers:
            Location:
              description: The new resource.
              schema:
                type: string
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Import a tree's document
      tags:
      - trees
  /v1/trees/{tree_id}:
    delete:
      description: Any other is deleted with its run.
      operationId: delete_tree
      parameters:
      - description: Also delete whatever depends on it.
        in: query
        name: cascade
        required: false
        schema:
          default: false
          type: boolean
      responses:
        '204':
          description: No Content
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Delete an imported tree
      tags:
      - trees
    get:
      operationId: get_tree
      parameters:
      - description: Answers 304 if this is still the `ETag`.
        in: header
        name: If-None-Match
        schema:
          type: string
      - description: Makes leaves of the nodes at this depth.
        in: query
        name: max_depth
        required: false
        schema:
          maximum: 2147483648
          minimum: 0
          type: integer
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Tree'
          description: OK
          headers:
            ETag:
              schema:
                type: string
        '304':
          description: Not Modified
          headers:
            ETag:
              schema:
                type: string
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Get a tree's document
      tags:
      - trees
    parameters:
    - in: path
      name: tree_id
      required: true
      schema:
        minLength: 1
        type: string
    patch:
      description: Those of a tree that was built here are its run's.
      operationId: relabel_tree
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Labels'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TreeEntry'
          description: OK
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Change a tree's name or tags
      tags:
      - trees
  /v1/trees/{tree_id}/diff/{other_id}:
    get:
      operationId: get_diff
      parameters:
      - description: The rows to try. By default the first tree's, or else the other's.
        in: query
        name: dataset_id
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - description: Partings and examples to show.
        in: query
        name: limit
        required: false
        schema:
          default: 10
          maximum: 100
          minimum: 0
          type: integer
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Diff'
          description: OK
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Compare two trees node by node and row by row
      tags:
      - diff
    parameters:
    - in: path
      name: tree_id
      required: true
      schema:
        minLength: 1
        type: string
    - in: path
      name: other_id
      required: true
      schema:
        minLength: 1
        type: string
  /v1/trees/{tree_id}/drift:
    parameters:
    - in: path
      name: tree_id
      required: true
      schema:
        minLength: 1
        type: string
    post:
      description: The rows need no target, and are not stored.
      operationId: measure_drift
      parameters:
      - description: Overrides the content type and the file's name.
        in: query
        name: format
        required: false
        schema:
          enum:
          - csv
          - tsv
          - json
          - jsonl
          - parquet
          - xlsx
          - arff
          type: string
      - description: 'Of text, if it is not UTF-8: `cp1252`, `utf-16`.'
        in: query
        name: encoding
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - description: One character, `tab` or `space`.
        in: query
        name: delimiter
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - description: The decimal mark.
        in: query
        name: decimal
        required: false
        schema:
          enum:
          - .
          - ','
          type: string
      - description: Like `DD/MM/YYYY`, or a `strptime` pattern.
        in: query
        name: date_format
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - description: When false, the columns are `column_1`, `column_2` and so on.
        in: query
        name: header
        required: false
        schema:
          type: boolean
      - description: The lines above the header.
        in: query
        name: skip
        required: false
        schema:
          maximum: 10000
          minimum: 0
          type: integer
      - description: A workbook's sheet, by name or by number from 1.
        in: query
        name: sheet
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - description: More markers of a missing value.
        explode: true
        in: query
        name: missing
        required: false
        schema:
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00]*$
            type: string
          type: array
        style: form
      requestBody:
        content:
          application/json:
            example:
              rows:
              - humidity: 65
                outlook: sunny
                wind: 'no'
            schema:
              properties:
                rows:
                  items:
                    type: object
                  type: array
              required:
              - rows
              type: object
          application/octet-stream:
            schema:
              format: binary
              type: string
          multipart/form-data:
            schema:
              properties:
                file:
                  format: binary
                  type: string
              required:
              - file
              type: object
          text/csv:
            example: 'wind,play

              weak,yes

              strong,no

              '
            schema:
              type: string
        description: Delimited text, JSON, JSON Lines, Parquet, xlsx or ARFF, gzipped
          or not.
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TreeDrift'
          description: OK
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Find which tested attributes have moved from training
      tags:
      - drift
  /v1/trees/{tree_id}/export:
    get:
      operationId: export_tree
      parameters:
      - description: Makes leaves of the nodes at this depth.
        in: query
        name: max_depth
        required: false
        schema:
          maximum: 2147483648
          minimum: 0
          type: integer
      - in: query
        name: format
        required: false
        schema:
          default: text
          enum:
          - text
          - rules
          - nested
          - dot
          - svg
          - sql
          - python
          - pmml
          type: string
      - description: 'For `sql`: the table, or schema.table, to read. `input` unless
          told.'
        in: query
        name: table
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - description: 'For `sql`: a column to select too, such as an id.'
        explode: true
        in: query
        name: keep
        required: false
        schema:
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00]*$
            type: string
          type: array
        style: form
      - description: 'For `sql`: add a column `probability_<class>` for each class.'
        in: query
        name: probabilities
        required: false
        schema:
          type: boolean
      - description: 'For `sql` of a regression tree: add `lower` and `upper`.'
        in: query
        name: interval
        required: false
        schema:
          type: boolean
      - description: 'For `rules`: only the rules that find this class, best first,
          with precision and lift.'
        in: query
        name: class
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      responses:
        '200':
          content:
            application/*:
              schema: {}
            application/sql:
              schema:
                type: string
            application/xml:
              schema:
                type: string
            image/svg+xml:
              schema:
                type: string
            text/plain:
              schema:
                type: string
            text/vnd.graphviz:
              schema:
                type: string
            text/x-python:
              schema:
                type: string
          description: OK
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Export a tree
      tags:
      - exports
    parameters:
    - in: path
      name: tree_id
      required: true
      schema:
        minLength: 1
        type: string
  /v1/trees/{tree_id}/nodes/{node}/gains:
    get:
      operationId: get_node_gains
      parameters:
      - description: Decimals to round figures to.
        in: query
        name: precision
        required: false
        schema:
          maximum: 17
          minimum: 0
          type: integer
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GainTable'
          description: OK
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Get the gain table of a node's rows, and why each attribute won or
        lost there
      tags:
      - gains
    parameters:
    - in: path
      name: tree_id
      required: true
      schema:
        minLength: 1
        type: string
    - in: path
      name: node
      required: true
      schema:
        minimum: 0
        type: integer
  /v1/trees/{tree_id}/predictions:
    parameters:
    - in: path
      name: tree_id
      required: true
      schema:
        minLength: 1
        type: string
    post:
      operationId: predict_rows
      parameters:
      - description: Overrides the content type and the file's name.
        in: query
        name: format
        required: false
        schema:
          enum:
          - csv
          - tsv
          - json
          - jsonl
          - parquet
          - xlsx
          - arff
          type: string
      - description: 'Of text, if it is not UTF-8: `cp1252`, `utf-16`.'
        in: query
        name: encoding
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - description: One character, `tab` or `space`.
        in: query
        name: delimiter
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - description: The decimal mark.
        in: query
        name: decimal
        required: false
        schema:
          enum:
          - .
          - ','
          type: string
      - description: Like `DD/MM/YYYY`, or a `strptime` pattern.
        in: query
        name: date_format
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - description: When false, the columns are `column_1`, `column_2` and so on.
        in: query
        name: header
        required: false
        schema:
          type: boolean
      - description: The lines above the header.
        in: query
        name: skip
        required: false
        schema:
          maximum: 10000
          minimum: 0
          type: integer
      - description: A workbook's sheet, by name or by number from 1.
        in: query
        name: sheet
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - description: More markers of a missing value.
        explode: true
        in: query
        name: missing
        required: false
        schema:
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00]*$
            type: string
          type: array
        style: form
      - description: Adds the paths that each row took.
        in: query
        name: explain
        required: false
        schema:
          default: false
          type: boolean
      - description: Columns to echo, such as an id.
        explode: true
        in: query
        name: keep
        required: false
        schema:
          items:
            type: string
          type: array
        style: form
      requestBody:
        content:
          application/json:
            example:
              rows:
              - humidity: 65
                outlook: sunny
                wind: 'no'
            schema:
              properties:
                rows:
                  items:
                    type: object
                  type: array
              required:
              - rows
              type: object
          application/octet-stream:
            schema:
              format: binary
              type: string
          multipart/form-data:
            schema:
              properties:
                file:
                  format: binary
                  type: string
              required:
              - file
              type: object
          text/csv:
            example: 'wind,play

              weak,yes

              strong,no

              '
            schema:
              type: string
        description: Delimited text, JSON, JSON Lines, Parquet, xlsx or ARFF, gzipped
          or not.
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Predictions'
            text/csv:
              schema:
                type: string
          description: JSON, unless `Accept` asks for another of these.
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Predict the class or value of each row
      tags:
      - predictions
  /v1/trees/{tree_id}/predictions.csv:
    parameters:
    - in: path
      name: tree_id
      required: true
      schema:
        minLength: 1
        type: string
    post:
      operationId: predict_rows_as_csv
      parameters:
      - description: Overrides the content type and the file's name.
        in: query
        name: format
        required: false
        schema:
          enum:
          - csv
          - tsv
          - json
          - jsonl
          - parquet
          - xlsx
          - arff
          type: string
      - description: 'Of text, if it is not UTF-8: `cp1252`, `utf-16`.'
        in: query
        name: encoding
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - description: One character, `tab` or `space`.
        in: query
        name: delimiter
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - description: The decimal mark.
        in: query
        name: decimal
        required: false
        schema:
          enum:
          - .
          - ','
          type: string
      - description: Like `DD/MM/YYYY`, or a `strptime` pattern.
        in: query
        name: date_format
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - description: When false, the columns are `column_1`, `column_2` and so on.
        in: query
        name: header
        required: false
        schema:
          type: boolean
      - description: The lines above the header.
        in: query
        name: skip
        required: false
        schema:
          maximum: 10000
          minimum: 0
          type: integer
      - description: A workbook's sheet, by name or by number from 1.
        in: query
        name: sheet
        required: false
        schema:
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
      - description: More markers of a missing value.
        explode: true
        in: query
        name: missing
        required: false
        schema:
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00]*$
            type: string
          type: array
        style: form
      - description: Adds the paths that each row took.
        in: query
        name: explain
        required: false
        schema:
          default: false
          type: boolean
      - description: Columns to echo, such as an id.
        explode: true
        in: query
        name: keep
        required: false
        schema:
          items:
            type: string
          type: array
        style: form
      requestBody:
        content:
          application/json:
            example:
              rows:
              - humidity: 65
                outlook: sunny
                wind: 'no'
            schema:
              properties:
                rows:
                  items:
                    type: object
                  type: array
              required:
              - rows
              type: object
          application/octet-stream:
            schema:
              format: binary
              type: string
          multipart/form-data:
            schema:
              properties:
                file:
                  format: binary
                  type: string
              required:
              - file
              type: object
          text/csv:
            example: 'wind,play

              weak,yes

              strong,no

              '
            schema:
              type: string
        description: Delimited text, JSON, JSON Lines, Parquet, xlsx or ARFF, gzipped
          or not.
        required: true
      responses:
        '200':
          content:
            text/csv:
              schema:
                type: string
          description: OK
        '422':
          $ref: '#/components/responses/REFUSED'
        default:
          $ref: '#/components/responses/DEFAULT_ERROR'
      summary: Predict the class or value of each row, as a .csv file
      tags:
      - predictions
security:
- {}
- bearer: []
- basic: []
tags:
- description: Ways to score a split.
  name: criteria
- description: A dataset is an immutable table with one target column.
  name: datasets
- description: A run builds one tree from a dataset, and validates that choice.
  name: runs
- description: Built and imported trees. `@name` may stand for any `tree_id`.
  name: trees
- description: A tree's classes or values for new rows.
  name: predictions
- description: Whether new rows are still like those that a tree was trained on.
  name: drift
- description: How well each attribute tells the classes apart, under each criterion.
  name: gains
- description: A tree to read, to look at, or to predict with elsewhere.
  name: exports
- description: '`@name` serves wherever a tree''s id does, and can move to a newer
    tree.'
  name: aliases
- description: Where two trees part, and the rows that they disagree on.
  name: diff
- description: An experiment is a named set of runs on shared folds.
  name: experiments
- description: Which runs are better, which are equivalent, and whose trees are smaller.
  name: comparisons
- description: An evaluation scores and compares stored trees on a labelled dataset.
  name: evaluations
- description: How easily each criterion is misled by columns with many values.
  name: bias
- description: For load balancers and monitoring.
  name: health
