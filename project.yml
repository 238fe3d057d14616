title: "spacy-corefner"
description: >
  Trains, scores and packages the entity, coreference and concept pipeline.
  Start with `spacy project assets`, then `spacy project run all`.

vars:
  # The GPU's number, or -1 for the CPU.
  gpu: -1
  # The folder that holds the corpora, or their archives.
  assets: "assets"
  archives: "https://codeload.github.com"
  # STM's fold, from 0 to 4.
  fold: 0
  # What the resolver starts from: bundled weights, or a trained pipeline such as
  # training/source/model-last.
  source: "general"
  # What the `source` workflow trains on: ontogum, gum or ontonotes, and which of its files.
  source_corpus: "ontogum"
  source_train: "train-commercial"
  source_steps: 1400
  name: "corefner_science"
  version: "0.1.0"

directories: ["assets", "corpus", "training", "metrics", "packages"]

# An archive is unpacked, and its files checked, when it is converted.
assets:
  - dest: "assets/stm.tar.gz"
    url: "${vars.archives}/arthurbra/stm-coref/tar.gz/a373295e4531a17e949e84a3c0f76756684da095"
    description: "STM: 110 abstracts with concepts and clusters, and the gold concept graph"
  - dest: "assets/gum.tar.gz"
    url: "${vars.archives}/amir-zeldes/gum/tar.gz/72ce5ac14978a324c2fd18d49484e65292cbe316"
    description: "GUM and OntoGUM: coreference in 15 genres"
  - dest: "assets/litbank.tar.gz"
    url: "${vars.archives}/dbamman/litbank/tar.gz/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8"
    description: "LitBank: coreference in excerpts of 100 novels"
  - dest: "assets/scierc.tar.gz"
    url: "${vars.archives}/JerryHao2001/thesis-tanl/tar.gz/79612fe4a2cfbd5a53b928c5224b7742a7a1515d"
    description: "SciERC: 500 abstracts with entities and clusters, for evaluation only"
  - dest: "assets/ontonotes"
    extra: true
    description: "OntoNotes 5.0 in its CoNLL-2012 form. It needs an LDC licence: put your copy here"

workflows:
  all: [convert-stm, train-resolver, train-tagger, evaluate, package]
  source: [convert-source, train-source, evaluate-source]
  tables: [convert-stm, convert-scierc, run-tables]
  # Makes all the bundled weights again.
  weights:
    - convert-source
    - train-source
    - bundle-general
    - convert-stm
    - train-resolver
    - train-tagger
    - bundle-science

commands:
  - name: convert-stm
    help: "Convert STM's five folds"
    script:
      - "python -m spacy_corefner convert '${vars.assets}' --corpus stm -o corpus/stm"

  - name: convert-scierc
    help: "Convert SciERC"
    script:
      - "python -m spacy_corefner convert '${vars.assets}' --corpus scierc -o corpus/scierc"

  - name: convert-source
    help: "Convert the source corpus"
    script:
      - >-
        python -m spacy_corefner convert '${vars.assets}'
        --corpus ${vars.source_corpus} -o corpus/${vars.source_corpus}

  - name: train-source
    help: "Train a resolver on the source corpus"
    script:
      - >-
        python -m spacy train configs/resolver.cfg -o training/source --gpu-id ${vars.gpu}
        --paths.train corpus/${vars.source_corpus}/${vars.source_train}.spacy
        --paths.dev corpus/${vars.source_corpus}/dev.spacy --paths.features features
        --corpora.train.augmenter.copies 1 --training.batcher.size 700
        --training.max_steps ${vars.source_steps} --training.eval_frequency 350
        --training.optimizer.learn_rate.initial_rate 0.002

  - name: evaluate-source
    help: "Score that resolver on the source corpus's test set"
    script:
      - >-
        python -m spacy_corefner evaluate corpus/${vars.source_corpus}/test.spacy
        --model training/source/model-last --gpu-id ${vars.gpu}
        -o metrics/source.json --errors metrics/source-errors.html

  - name: train-resolver
    help: "Fine-tune the resolver on STM"
    script:
      - >-
        python -m spacy train configs/resolver.cfg -o training/resolver --gpu-id ${vars.gpu}
        --paths.train corpus/stm/fold_${vars.fold}/train.spacy
        --paths.dev corpus/stm/fold_${vars.fold}/dev.spacy
        --paths.start_from '${vars.source}' --paths.features features

  - name: train-tagger
    help: "Train the tagger on STM, and put the pipeline together"
    script:
      - >-
        python -m spacy train configs/pipeline.cfg -o training/pipeline --gpu-id ${vars.gpu}
        --paths.train corpus/stm/fold_${vars.fold}/train.spacy
        --paths.dev corpus/stm/fold_${vars.fold}/dev.spacy
        --paths.resolver training/resolver/model-last --paths.features features

  - name: evaluate
    help: "Score the pipeline on the fold's test documents"
    script:
      - >-
        python -m spacy_corefner evaluate corpus/stm/fold_${vars.fold}/test.spacy
        --model training/pipeline/model-last --gpu-id ${vars.gpu}
        -o metrics/pipeline.json --errors metrics/pipeline-errors.html

  - name: package
    help: "Make an installable wheel of the pipeline"
    script:
      - >-
        python -m spacy package training/pipeline/model-last packages
        --name ${vars.name} --version ${vars.version} --build wheel --force

  - name: run-tables
    help: "Train and score each row of Brack et al.'s tables; finished runs are not repeated"
    script:
      - "python scripts/tables.py --source '${vars.source}' --gpu-id ${vars.gpu}"

  - name: bundle-general
    help: "Make the source resolver the package's general weights"
    script:
      - "python scripts/bundle.py training/source/model-last general"

  - name: bundle-science
    help: "Make the pipeline's heads the package's science weights"
    script:
      - "python scripts/bundle.py training/pipeline/model-last science"
