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
  # What the heads are trained on: small, or FacebookAI/roberta-base.
  encoder: "small"
  # Its width, for `finetune`.
  width: 384
  # How much text `encoder` distils on, in shards of 95,000 word pieces.
  shards: 48
  # STM's fold, from 0 to 4.
  fold: 0
  # What the resolver starts from: bundled weights, or a trained pipeline such as
  # training/source/model-last.
  source: "general"
  # Its file or folder. When that changes, the resolver is trained again.
  source_files: "spacy_corefner/weights/general"
  # The same for `coref-tables`, where craft is the small encoder's `general`, trained on CRAFT.
  tables_source: "craft"
  # What the `source` workflow trains on: ontogum, gum or ontonotes, and which of its files.
  source_corpus: "ontogum"
  source_train: "train-commercial"
  source_steps: 1400
  # What `ner-tables` and `ner-grid` train on: conll2003 or ontonotes.
  ner_corpus: "conll2003"
  # The clusters of `ner-grid`: matcher, resolver, or gold for OntoNotes.
  ner_clusters: "resolver"
  # The names or folders of the pipelines that lend the paper's encoder their word vectors.
  vectors: "en_core_web_lg"
  # The folder of literature searches, with their keywords, that `score-terms` reads.
  collections: "assets/collections"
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
  - dest: "assets/ab3p.tar.gz"
    url: "${vars.archives}/ncbi-nlp/Ab3P/tar.gz/41130cddfcba1449ba612905d4a51274f8f565a8"
    description: "Ab3P: 1,250 MEDLINE records with their abbreviations"
  - dest: "assets/wordnet.tar.gz"
    url: "${vars.archives}/globalwordnet/english-wordnet/tar.gz/d94538ad0df3d7a4c77837bde6af69d7a6592c32"
    description: "Open English WordNet: synonyms, kinds and plurals of nouns"
  - dest: "assets/physh.tar.gz"
    url: "${vars.archives}/physh-org/PhySH/tar.gz/1f46b8a0432a2748d27b38c9f440684305c94d3d"
    description: "PhySH: physics terms, with their other names and broader terms"
  - dest: "assets/ewt.tar.gz"
    url: "${vars.archives}/UniversalDependencies/UD_English-EWT/tar.gz/15d613d8447b3478787d4c278730a1e48a945efb"
    extra: true
    description: "EWT: web text with its trees, for the grammar model"
  - dest: "assets/uner.tar.gz"
    url: "${vars.archives}/UniversalNER/UNER_English-EWT/tar.gz/8ed072de2fd24022cc62458997fe96a8fe191ea4"
    extra: true
    description: "Universal NER: names in EWT's dev and test documents"
  - dest: "assets/gap.tar.gz"
    url: "${vars.archives}/google-research-datasets/gap-coreference/tar.gz/83135f26025cdd705c04f77e940d0c9201116b80"
    extra: true
    description: "GAP: a pronoun and two names in Wikipedia passages"
  - dest: "assets/winobias.tar.gz"
    url: "${vars.archives}/uclanlp/corefBias/tar.gz/0bce984dd081bbc10b0622f326727a024c607895"
    extra: true
    description: "WinoBias: sentences with two occupations and a pronoun"
  - dest: "assets/craft.tar.gz"
    url: "${vars.archives}/UCDenver-ccp/CRAFT/tar.gz/2abe82b8bb8089448b84937d5f61d8c218011322"
    extra: true
    description: "CRAFT: coreference in 97 biomedical papers"
  - dest: "assets/redocred.tar.gz"
    url: "${vars.archives}/tonytan48/Re-DocRED/tar.gz/ccfb54f5ddf5836027c87badda10f6dfc56efaac"
    extra: true
    description: "Re-DocRED: names in Wikipedia's introductions"
  - dest: "assets/wnut17.tar.gz"
    url: "${vars.archives}/leondz/emerging_entities_17/tar.gz/e52a2d2a71ac1a051ca2d532eef28653c5c02603"
    extra: true
    description: "WNUT 2017: names in social media"
  - dest: "assets/btc.tar.gz"
    url: "${vars.archives}/GateNLP/broad_twitter_corpus/tar.gz/0c45ef7b1924a6b8115bceab388781590b1b553a"
    extra: true
    description: "The Broad Twitter Corpus: names in tweets"
  - dest: "assets/oanc/technical.tar.gz"
    url: "${vars.archives}/ucsd-cse15l-f22/docsearch/tar.gz/199942693961d3b467c35b581639ffd610680932"
    extra: true
    description: "OANC's papers and reports, to distil on"
  - dest: "assets/oanc/written_2.tar.gz"
    url: "${vars.archives}/ucsd-cse15l-w23/skill-demo1-data/tar.gz/590801d0eef26c9d333c066e7a2b3cc31e985e3a"
    extra: true
    description: "OANC's travel guides and non-fiction, to distil on"
  - dest: "assets/wikinews.tar.gz"
    url: "${vars.archives}/vanatteveldt/wikinews/tar.gz/347254178bf343f3801aac1d03c41cc09c35decb"
    extra: true
    description: "Wikinews, to distil on"
  - dest: "assets/wikisplit.tar.gz"
    url: "${vars.archives}/google-research-datasets/wiki-split/tar.gz/80f5bddf42d1a68201b7b107ee4b8d86d82e9fde"
    extra: true
    description: "Wikipedia sentences, to distil on"
  - dest: "assets/arxiv"
    extra: true
    description: "Any abstracts, as .jsonl or .jsonl.gz: the collapser and the small encoder learn from them"
  - dest: "assets/conll2003"
    extra: true
    description: "CoNLL-2003. Its text needs an agreement with NIST: put your copy here"
  - dest: "assets/ontonotes"
    extra: true
    description: "OntoNotes 5.0 in its CoNLL-2012 form. It needs an LDC licence: put your copy here"

workflows:
  all:
    - convert-stm
    - train-resolver
    - train-tagger
    - convert-links
    - train-collapser
    - assemble
    - evaluate
    - package
  source: [convert-source, train-source, evaluate-source]
  ner: [convert-ner, train-ner, evaluate-ner]
  finetune: [convert-stm, train-finetuned, package-finetuned]
  # These four resume where they stopped.
  coref-tables: [convert-stm, convert-scierc, convert-craft, run-coref-tables]
  ner-tables: [convert-ner, gather-vectors, convert-stm, convert-craft, run-ner-tables, run-stm-tables]
  ner-grid: [convert-ner, gather-vectors, run-ner-grid]
  graph-tables:
    - convert-stm
    - convert-craft
    - run-stm-tables
    - convert-links
    - score-graph
    - score-thesauri
    - score-names
    - score-abbreviations
  resolved-tables: [score-resolved]
  term-tables: [score-terms]
  # Needs the `experimental` extra; see docs/ecosystem.md.
  experimental:
    - convert-stm
    - train-experimental-coref
    - train-experimental-tagger
    - evaluate-experimental
  # Makes the heads for roberta-base again, given --vars.encoder FacebookAI/roberta-base.
  weights:
    - convert-source
    - train-source
    - bundle-general
    - convert-stm
    - train-resolver
    - train-tagger
    - bundle-science
    - convert-general
    - train-general-tagger
    - bundle-general-tagger
    - convert-links
    - train-collapser
    - bundle-collapser
    - bundle-name-genders
    - calibrate
  # Makes the small encoder, its grammar model and its heads again. It resumes where it stopped.
  encoder:
    - convert-stm
    - train-encoder-views
    - distil
    - bundle-encoder
    - convert-source
    - convert-general
    - train-small-general
    - convert-craft
    - train-small-science

# A dependency must exist, and a folder's is all its files. A published corpus may be an archive or a
# folder, and is checked against checksums.json, so that file stands for it.
commands:
  - name: convert-stm
    help: "Convert STM's five folds"
    script:
      - "python -m spacy_corefner convert '${vars.assets}' --corpus stm -o corpus/stm"
    deps: ["spacy_corefner/corpora/checksums.json"]
    outputs:
      - "corpus/stm/fold_0"
      - "corpus/stm/fold_1"
      - "corpus/stm/fold_2"
      - "corpus/stm/fold_3"
      - "corpus/stm/fold_4"
      - "corpus/stm/untested.spacy"

  - name: convert-scierc
    help: "Convert SciERC"
    script:
      - "python -m spacy_corefner convert '${vars.assets}' --corpus scierc -o corpus/scierc"
    deps: ["spacy_corefner/corpora/checksums.json"]
    outputs: ["corpus/scierc"]

  - name: convert-source
    help: "Convert the source corpus"
    script:
      - >-
        python -m spacy_corefner convert '${vars.assets}'
        --corpus ${vars.source_corpus} -o corpus/${vars.source_corpus}
    deps: ["spacy_corefner/corpora/checksums.json"]
    outputs: ["corpus/${vars.source_corpus}"]

  - name: train-source
    help: "Train a resolver on the source corpus"
    script:
      - >-
        python -m spacy train configs/resolver.cfg -o training/source --gpu-id ${vars.gpu}
        --paths.train corpus/${vars.source_corpus}/${vars.source_train}.spacy
        --paths.dev corpus/${vars.source_corpus}/dev.spacy --paths.features features
        --paths.encoder '${vars.encoder}'
        --corpora.train.augmenter.copies 1 --training.batcher.size 700
        --training.max_steps ${vars.source_steps} --training.eval_frequency 350
        --training.optimizer.learn_rate.initial_rate 0.002
    deps:
      - "configs/resolver.cfg"
      - "corpus/${vars.source_corpus}/${vars.source_train}.spacy"
      - "corpus/${vars.source_corpus}/dev.spacy"
    outputs: ["training/source/model-last"]

  - name: evaluate-source
    help: "Score that resolver on the source corpus's test set"
    script:
      - >-
        python -m spacy_corefner evaluate corpus/${vars.source_corpus}/test.spacy
        --model training/source/model-last --gpu-id ${vars.gpu}
        -o metrics/source.json --errors metrics/source-errors.html
    deps: ["corpus/${vars.source_corpus}/test.spacy", "training/source/model-last"]
    outputs: ["metrics/source.json", "metrics/source-errors.html"]

  - name: train-resolver
    help: "Fine-tune the resolver on STM"
    script:
      - >-
        python -m spacy train configs/resolver.cfg -o training/resolver --gpu-id ${vars.gpu}
        --paths.train corpus/stm/fold_${vars.fold}/train.spacy
        --paths.dev corpus/stm/fold_${vars.fold}/dev.spacy
        --paths.start_from '${vars.source}' --paths.encoder '${vars.encoder}'
        --paths.features features
    deps:
      - "configs/resolver.cfg"
      - "corpus/stm/fold_${vars.fold}/train.spacy"
      - "corpus/stm/fold_${vars.fold}/dev.spacy"
      - "${vars.source_files}"
    outputs: ["training/resolver/model-last"]

  - name: train-tagger
    help: "Train the tagger on STM, and put the pipeline together"
    script:
      - >-
        python -m spacy train configs/pipeline.cfg -o training/pipeline --gpu-id ${vars.gpu}
        --paths.train corpus/stm/fold_${vars.fold}/train.spacy
        --paths.dev corpus/stm/fold_${vars.fold}/dev.spacy
        --paths.resolver training/resolver/model-last --paths.encoder '${vars.encoder}'
        --paths.features features
    deps:
      - "configs/pipeline.cfg"
      - "corpus/stm/fold_${vars.fold}/train.spacy"
      - "corpus/stm/fold_${vars.fold}/dev.spacy"
      - "training/resolver/model-last"
    outputs: ["training/pipeline/model-last"]

  - name: evaluate
    help: "Score the pipeline on the fold's test documents"
    script:
      - >-
        python -m spacy_corefner evaluate corpus/stm/fold_${vars.fold}/test.spacy
        --model training/whole --gpu-id ${vars.gpu}
        -o metrics/pipeline.json --errors metrics/pipeline-errors.html
    deps: ["corpus/stm/fold_${vars.fold}/test.spacy", "training/whole"]
    outputs: ["metrics/pipeline.json", "metrics/pipeline-errors.html"]

  - name: package
    help: "Make an installable wheel of the pipeline"
    script:
      - >-
        python -m spacy package training/whole packages
        --name ${vars.name} --version ${vars.version} --build wheel --force
    deps: ["training/whole"]
    outputs: ["packages/en_${vars.name}-${vars.version}/dist"]

  - name: run-coref-tables
    help: "Train and score each row of Brack et al.'s tables"
    script:
      - >-
        python scripts/coref_tables.py --source '${vars.tables_source}' --encoder '${vars.encoder}'
        --gpu-id ${vars.gpu}
    deps:
      - "scripts/coref_tables.py"
      - "scripts/science.py"
      - "corpus/craft"
      - "scripts/runs.py"
      - "configs/resolver.cfg"
      - "corpus/stm/fold_0"
      - "corpus/stm/fold_1"
      - "corpus/stm/fold_2"
      - "corpus/stm/fold_3"
      - "corpus/stm/fold_4"
      - "corpus/scierc"
    outputs: ["metrics/coref", "metrics/coref-tables.md"]

  - name: convert-ner
    help: "Convert CoNLL-2003 or OntoNotes"
    script:
      - >-
        python -m spacy_corefner convert '${vars.assets}'
        --corpus ${vars.ner_corpus} -o corpus/${vars.ner_corpus}
    deps: ["${vars.assets}/${vars.ner_corpus}"]
    outputs:
      - "corpus/${vars.ner_corpus}/train.spacy"
      - "corpus/${vars.ner_corpus}/dev.spacy"
      - "corpus/${vars.ner_corpus}/test.spacy"

  - name: train-ner
    help: "Train a tagger on it"
    script:
      - >-
        python -m spacy train configs/ner.cfg -o training/tagger --gpu-id ${vars.gpu}
        --paths.train corpus/${vars.ner_corpus}/train.spacy
        --paths.dev corpus/${vars.ner_corpus}/dev.spacy --paths.features features
    deps:
      - "configs/ner.cfg"
      - "corpus/${vars.ner_corpus}/train.spacy"
      - "corpus/${vars.ner_corpus}/dev.spacy"
    outputs: ["training/tagger/model-last"]

  - name: evaluate-ner
    help: "Score that tagger on the test set"
    script:
      - >-
        python -m spacy_corefner evaluate corpus/${vars.ner_corpus}/test.spacy
        --model training/tagger/model-last --gpu-id ${vars.gpu} -o metrics/tagger.json
    deps: ["corpus/${vars.ner_corpus}/test.spacy", "training/tagger/model-last"]
    outputs: ["metrics/tagger.json"]

  - name: gather-vectors
    help: "Gather the word vectors of that corpus's words, for Dai et al.'s encoder"
    script:
      - "python scripts/paper_vectors.py corpus/${vars.ner_corpus} corpus/vectors ${vars.vectors}"
    deps: ["scripts/paper_vectors.py", "corpus/${vars.ner_corpus}/train.spacy"]
    outputs: ["corpus/vectors"]

  - name: run-ner-tables
    help: "Train and score each layer, regulariser and source of clusters"
    script:
      - >-
        python scripts/ner_tables.py --corpus ${vars.ner_corpus} --vectors corpus/vectors
        --encoder '${vars.encoder}' --gpu-id ${vars.gpu}
    deps:
      - "scripts/ner_tables.py"
      - "scripts/runs.py"
      - "configs/ner.cfg"
      - "configs/paper.cfg"
      - "corpus/vectors"
      - "corpus/${vars.ner_corpus}/train.spacy"
      - "corpus/${vars.ner_corpus}/dev.spacy"
      - "corpus/${vars.ner_corpus}/test.spacy"
    outputs: ["metrics/ner/${vars.ner_corpus}", "metrics/${vars.ner_corpus}-tables.md"]

  - name: run-ner-grid
    help: "Dai et al.'s whole grid on their encoder: 110 runs of 50 epochs, for a GPU"
    script:
      - >-
        python scripts/ner_tables.py --corpus ${vars.ner_corpus} --vectors corpus/vectors
        --grid ${vars.ner_clusters} --paper-epochs 50 --gpu-id ${vars.gpu}
    deps:
      - "scripts/ner_tables.py"
      - "scripts/runs.py"
      - "configs/ner.cfg"
      - "configs/paper.cfg"
      - "corpus/vectors"
      - "corpus/${vars.ner_corpus}/train.spacy"
      - "corpus/${vars.ner_corpus}/dev.spacy"
      - "corpus/${vars.ner_corpus}/test.spacy"
    outputs:
      - "metrics/ner/${vars.ner_corpus}"
      - "metrics/${vars.ner_corpus}-${vars.ner_clusters}.md"

  - name: run-stm-tables
    help: "Train and score the tagger on STM's five folds, with predicted and with noisy clusters"
    script:
      - "python scripts/stm_tables.py '${vars.assets}' --gpu-id ${vars.gpu}"
    deps:
      - "scripts/stm_tables.py"
      - "scripts/science.py"
      - "corpus/craft"
      - "scripts/runs.py"
      - "configs/resolver.cfg"
      - "configs/pipeline.cfg"
      - "corpus/stm/fold_0"
      - "corpus/stm/fold_1"
      - "corpus/stm/fold_2"
      - "corpus/stm/fold_3"
      - "corpus/stm/fold_4"
    outputs: ["training/stm", "metrics/stm", "metrics/stm-tables.md", "metrics/noise.svg"]

  - name: convert-general
    help: "Gather the names of CoNLL-2003, GUM, Re-DocRED, Universal NER and WNUT"
    script:
      - "python -m spacy_corefner convert '${vars.assets}' --corpus conll2003 -o corpus/conll2003"
      - "python scripts/names_corpus.py '${vars.assets}' corpus/general"
    deps:
      - "scripts/names_corpus.py"
      - "scripts/gum_names.py"
      - "${vars.assets}/conll2003"
      - "spacy_corefner/corpora/checksums.json"
    outputs: ["corpus/general", "corpus/conll2003/train.spacy", "corpus/conll2003/dev.spacy"]

  - name: train-general-tagger
    help: "Train a tagger on the first two, and then on all of them"
    script:
      - >-
        python -m spacy train configs/ner.cfg -o training/general-tagger/first --gpu-id ${vars.gpu}
        --paths.train corpus/general/first --paths.dev corpus/conll2003/dev.spacy
        --paths.features features --training.max_steps 2100 --training.eval_frequency 1050
      - >-
        python -m spacy train configs/ner.cfg -o training/general-tagger --gpu-id ${vars.gpu}
        --paths.train corpus/general/all --paths.dev corpus/conll2003/dev.spacy
        --paths.start_from training/general-tagger/first/model-last --paths.features features
        --training.batcher.size 16 --training.max_steps 1700 --training.eval_frequency 1700
        --training.optimizer.learn_rate.initial_rate 0.001
    deps: ["configs/ner.cfg", "corpus/general", "corpus/conll2003/dev.spacy"]
    outputs: ["training/general-tagger/first", "training/general-tagger/model-last"]

  - name: score-general
    help: "Score the general pipeline on CoNLL-2003, GUM's names, GAP and WinoBias"
    script:
      - "python scripts/conll_names.py '${vars.assets}' general general-small"
      - "python scripts/gum_names.py '${vars.assets}' general general-small dslim/bert-base-NER"
      - "python scripts/pronoun_tests.py '${vars.assets}' general"
    deps:
      - "scripts/conll_names.py"
      - "scripts/gum_names.py"
      - "scripts/pronoun_tests.py"
      - "spacy_corefner/corpora/checksums.json"
      - "spacy_corefner/weights/general"
    outputs: ["metrics/conll-names.md", "metrics/gum-names.md", "metrics/pronoun-tests.md"]

  - name: convert-craft
    help: "Convert CRAFT"
    script:
      - "python -m spacy_corefner convert '${vars.assets}' --corpus craft -o corpus/craft"
    deps: ["spacy_corefner/corpora/checksums.json"]
    outputs: ["corpus/craft"]

  - name: train-small-science
    help: "Train the science heads on the small encoder, and make them the package's"
    script:
      - "python scripts/science.py '${vars.assets}' --folds 0 --gpu-id ${vars.gpu}"
      - "python scripts/bundle.py training/science/fold_0/pipeline/model-last science"
    deps:
      - "scripts/science.py"
      - "scripts/bundle.py"
      - "configs/resolver.cfg"
      - "configs/pipeline.cfg"
      - "corpus/craft"
      - "corpus/stm/fold_0"
      - "corpus/stm/untested.spacy"
    outputs: ["training/science/fold_0/pipeline", "spacy_corefner/weights/science/small"]

  - name: train-experimental-coref
    help: "Train spacy-experimental's coreference and span resolver on STM"
    script:
      - >-
        python -m spacy train configs/experimental-coref.cfg -o training/experimental-coref
        --code scripts/experimental_heads.py --gpu-id ${vars.gpu}
        --paths.train corpus/stm/fold_${vars.fold}/train.spacy
        --paths.dev corpus/stm/fold_${vars.fold}/dev.spacy --paths.features features
    deps:
      - "configs/experimental-coref.cfg"
      - "scripts/experimental_heads.py"
      - "corpus/stm/fold_${vars.fold}/train.spacy"
      - "corpus/stm/fold_${vars.fold}/dev.spacy"
    outputs: ["training/experimental-coref/model-best"]

  - name: train-experimental-tagger
    help: "Train the tagger on the clusters that they predict"
    script:
      - >-
        python -m spacy train configs/experimental-tagger.cfg -o training/experimental
        --gpu-id ${vars.gpu} --paths.coref training/experimental-coref/model-best
        --paths.train corpus/stm/fold_${vars.fold}/train.spacy
        --paths.dev corpus/stm/fold_${vars.fold}/dev.spacy --paths.features features
    deps:
      - "configs/experimental-tagger.cfg"
      - "corpus/stm/fold_${vars.fold}/train.spacy"
      - "corpus/stm/fold_${vars.fold}/dev.spacy"
      - "training/experimental-coref/model-best"
    outputs: ["training/experimental/model-best"]

  - name: evaluate-experimental
    help: "Score that pipeline on the fold's test documents"
    script:
      - >-
        python -m spacy_corefner evaluate corpus/stm/fold_${vars.fold}/test.spacy
        --model training/experimental/model-best --gpu-id ${vars.gpu}
        -o metrics/experimental.json
    deps: ["corpus/stm/fold_${vars.fold}/test.spacy", "training/experimental/model-best"]
    outputs: ["metrics/experimental.json"]

  - name: convert-links
    help: "Gather STM's links, GUM's identities, mined abbreviations and the thesauri"
    script:
      - "python scripts/collapser_corpus.py '${vars.assets}' -o corpus/collapser --fold ${vars.fold}"
    deps: ["scripts/collapser_corpus.py", "scripts/thesauri.py", "spacy_corefner/corpora/checksums.json"]
    outputs: ["corpus/collapser"]

  - name: train-collapser
    help: "Train the model of which names mean the same"
    script:
      - >-
        python -m spacy train configs/collapser.cfg -o training/collapser
        --paths.train corpus/collapser/train --paths.dev corpus/collapser/dev
    deps: ["configs/collapser.cfg", "corpus/collapser/train", "corpus/collapser/dev"]
    outputs: ["training/collapser/model-last"]

  - name: assemble
    help: "Put the trained collapser behind the resolver and the tagger"
    script:
      - >-
        python -m spacy assemble configs/assemble.cfg training/whole
        --paths.pipeline training/pipeline/model-last --paths.collapser training/collapser/model-last
    deps: ["configs/assemble.cfg", "training/pipeline/model-last", "training/collapser/model-last"]
    outputs: ["training/whole"]

  - name: score-graph
    help: "Score each way of merging on Test-STM-KG, from gold mentions and from raw text"
    script:
      - >-
        python scripts/score_graph.py '${vars.assets}' --folds training/stm/small/predicted
        -o metrics/graph.json
    deps:
      - "scripts/score_graph.py"
      - "configs/collapser.cfg"
      - "corpus/collapser"
      - "training/stm/small/predicted"
    outputs: ["metrics/graph.json"]

  - name: score-thesauri
    help: "Score the bundled collapsers on WordNet's and PhySH's held-out pairs"
    script:
      - "python scripts/score_thesauri.py '${vars.assets}'"
    deps: ["scripts/score_thesauri.py", "spacy_corefner/corpora/checksums.json"]
    # It only prints.
    no_skip: true

  - name: score-names
    help: "Score how people, firms and places join across GUM's and Re-DocRED's documents (an extra asset)"
    script:
      - "python scripts/score_names.py '${vars.assets}'"
    deps: ["scripts/score_names.py", "spacy_corefner/corpora/checksums.json"]
    # It only prints.
    no_skip: true

  - name: list-plurals
    help: "List the package's exceptions to the plural rules, from WordNet"
    script:
      - "python scripts/plurals.py '${vars.assets}'"
    deps: ["scripts/plurals.py", "spacy_corefner/corpora/checksums.json"]
    outputs: ["spacy_corefner/text/plurals.tsv.gz"]

  - name: score-abbreviations
    help: "Score find_abbreviations on Ab3P's records with an even PMID"
    script:
      - "python scripts/score_abbreviations.py '${vars.assets}'"
    deps: ["scripts/score_abbreviations.py", "spacy_corefner/corpora/checksums.json"]
    # It only prints.
    no_skip: true

  - name: score-resolved
    help: "Score resolved text on GUM at each threshold, and plot it"
    script:
      - "python scripts/score_resolved.py '${vars.assets}'"
    deps:
      - "scripts/score_resolved.py"
      - "spacy_corefner/corpora/checksums.json"
      - "spacy_corefner/weights/general"
    outputs: ["metrics/resolved.md", "metrics/resolved.svg"]

  - name: bundle-name-genders
    help: "Read the genders of given names from roberta-base's embeddings, with GAP's labels"
    script:
      - "python scripts/name_genders.py '${vars.assets}'"
    deps: ["scripts/name_genders.py", "spacy_corefner/corpora/checksums.json"]
    outputs: ["spacy_corefner/weights/general/name_genders.npz"]

  - name: calibrate
    help: "Fit the scores and the default threshold of resolved text on GUM's dev set"
    script:
      - "python scripts/score_resolved.py '${vars.assets}' --fit"
    deps:
      - "scripts/score_resolved.py"
      - "spacy_corefner/corpora/checksums.json"
      - "spacy_corefner/weights/general/roberta-base"
      - "spacy_corefner/weights/general/name_genders.npz"
    outputs: ["spacy_corefner/weights/general/calibration.json"]

  - name: score-terms
    help: "Score the terms of literature searches against their authors' keywords"
    script:
      - "python scripts/score_terms.py '${vars.collections}'"
    deps: ["scripts/score_terms.py"]
    # It only prints.
    no_skip: true

  - name: count-background
    help: "Count the package's background frequencies for terms, in arXiv, OANC and Wikinews, and its set phrases"
    script:
      - "python scripts/background.py '${vars.assets}'"
    deps: ["scripts/background.py", "spacy_corefner/terms/words.py"]
    outputs: ["spacy_corefner/terms/background.tsv.gz", "spacy_corefner/terms/set_phrases.txt"]

  - name: bundle-collapser
    help: "Make the collapser the package's science weights, and one without STM its general weights"
    script:
      - >-
        python -m spacy train configs/collapser.cfg -o training/collapser-general
        --paths.train corpus/collapser/train/general --paths.dev corpus/collapser/dev/general
      - "python scripts/bundle.py training/collapser-general/model-last general"
      - "python scripts/bundle.py training/collapser/model-last science"
    deps:
      - "scripts/bundle.py"
      - "configs/collapser.cfg"
      - "corpus/collapser/train/general"
      - "corpus/collapser/dev/general"
      - "training/collapser/model-last"
    outputs:
      - "training/collapser-general/model-last"
      - "spacy_corefner/weights/general/concept_collapser.safetensors"
      - "spacy_corefner/weights/science/concept_collapser.safetensors"

  - name: bundle-general-tagger
    help: "Make that tagger the package's general weights"
    script:
      - "python scripts/bundle.py training/general-tagger/model-last general"
    deps: ["scripts/bundle.py", "training/general-tagger/model-last"]
    outputs: ["spacy_corefner/weights/general/roberta-base/coref_ner.safetensors"]

  - name: bundle-general
    help: "Make the source resolver the package's general weights"
    script:
      - "python scripts/bundle.py training/source/model-last general"
    deps: ["scripts/bundle.py", "training/source/model-last"]
    outputs: ["spacy_corefner/weights/general"]

  - name: bundle-science
    help: "Make the pipeline's heads the package's science weights"
    script:
      - "python scripts/bundle.py training/pipeline/model-last science"
    deps: ["scripts/bundle.py", "training/pipeline/model-last"]
    outputs: ["spacy_corefner/weights/science"]

  - name: train-encoder-views
    help: "Train a tagger on the abstracts that no fold tests on, to show the small encoder what matters"
    script:
      - >-
        python -m spacy train configs/ner.cfg -o training/encoder/concepts --gpu-id ${vars.gpu}
        --paths.train corpus/stm/untested.spacy --paths.dev corpus/stm/untested.spacy
        --paths.features features --training.batcher.size 1 --training.max_steps 400
        --training.eval_frequency 400 --training.optimizer.learn_rate.initial_rate 0.001
    deps: ["configs/ner.cfg", "corpus/stm/untested.spacy"]
    outputs: ["training/encoder/concepts/model-last"]

  - name: distil
    help: "Distil the small encoder from roberta-base"
    script:
      - >-
        python scripts/encoder/distil.py '${vars.assets}' -o training/encoder --shards ${vars.shards}
        --concepts training/encoder/concepts/model-last --gpu-id ${vars.gpu}
    deps: ["scripts/encoder/distil.py", "training/encoder/concepts/model-last"]
    outputs: ["training/encoder/student.pt"]

  - name: bundle-encoder
    help: "Put it into the package, and train the grammar model on it"
    script:
      - "python scripts/encoder/export.py training/encoder"
      - "python scripts/encoder/grammar.py '${vars.assets}'"
    deps: ["scripts/encoder/export.py", "scripts/encoder/grammar.py", "training/encoder/student.pt"]
    outputs:
      - "spacy_corefner/weights/encoder"
      - "training/encoder/coref_resolver"
      - "training/encoder/coref_ner"

  - name: train-small-general
    help: "Fit the general heads to the small encoder, and make them the package's"
    script:
      - >-
        python -m spacy train configs/resolver.cfg -o training/small-resolver --gpu-id ${vars.gpu}
        --paths.train corpus/ontogum/train-commercial.spacy --paths.dev corpus/ontogum/dev.spacy
        --paths.start_from training/encoder/coref_resolver --paths.features features
        --corpora.train.augmenter.copies 1 --training.batcher.size 700
        --training.max_steps 600 --training.eval_frequency 600
      - >-
        python -m spacy train configs/ner.cfg -o training/small-tagger/first --gpu-id ${vars.gpu}
        --paths.train corpus/general/first --paths.dev corpus/conll2003/dev.spacy
        --paths.start_from training/encoder/coref_ner --paths.features features
        --training.max_steps 1000 --training.eval_frequency 1000
      - >-
        python -m spacy train configs/ner.cfg -o training/small-tagger --gpu-id ${vars.gpu}
        --paths.train corpus/general/all --paths.dev corpus/conll2003/dev.spacy
        --paths.start_from training/small-tagger/first/model-last --paths.features features
        --training.batcher.size 16 --training.max_steps 1500 --training.eval_frequency 1500
        --training.optimizer.learn_rate.initial_rate 0.001
      - "python scripts/bundle.py training/small-resolver/model-last general"
      - "python scripts/bundle.py training/small-tagger/model-last general"
    deps:
      - "scripts/bundle.py"
      - "configs/resolver.cfg"
      - "configs/ner.cfg"
      - "corpus/ontogum"
      - "corpus/general"
      - "corpus/conll2003/dev.spacy"
      - "training/encoder/coref_resolver"
      - "training/encoder/coref_ner"
    outputs:
      - "training/small-resolver/model-last"
      - "training/small-tagger"
      - "spacy_corefner/weights/general/small"

  - name: train-finetuned
    help: "Fine-tune one encoder under the resolver and the tagger, on STM"
    script:
      - >-
        python -m spacy train configs/finetune.cfg -o training/finetuned --gpu-id ${vars.gpu}
        --paths.train corpus/stm/fold_${vars.fold}/train.spacy
        --paths.dev corpus/stm/fold_${vars.fold}/dev.spacy --paths.start_from '${vars.source}'
        --paths.encoder '${vars.encoder}' --paths.width ${vars.width}
    deps:
      - "configs/finetune.cfg"
      - "corpus/stm/fold_${vars.fold}/train.spacy"
      - "corpus/stm/fold_${vars.fold}/dev.spacy"
      - "${vars.source_files}"
    outputs: ["training/finetuned/model-last"]

  - name: package-finetuned
    help: "Score that pipeline on the fold's test documents, and make a wheel of it"
    script:
      - >-
        python -m spacy_corefner evaluate corpus/stm/fold_${vars.fold}/test.spacy
        --model training/finetuned/model-last --gpu-id ${vars.gpu} -o metrics/finetuned.json
      - >-
        python -m spacy package training/finetuned/model-last packages
        --name ${vars.name}_tuned --version ${vars.version} --build wheel --force
    deps: ["corpus/stm/fold_${vars.fold}/test.spacy", "training/finetuned/model-last"]
    outputs: ["metrics/finetuned.json", "packages/en_${vars.name}_tuned-${vars.version}/dist"]
