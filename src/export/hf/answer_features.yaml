  - name: kind
    dtype: string
  - name: pr_number
    dtype: int64
  - name: pr_url
    dtype: string
  - name: merged_at
    dtype: timestamp[s]
  - name: base_sha
    dtype: string
  - name: merged_sha
    dtype: string
  - name: issues
    list:
    - name: id
      dtype: string
    - name: kind
      dtype: string
    - name: origin
      dtype: string
    - name: family
      dtype: string
    - name: severity
      dtype: string
    - name: rule_name
      dtype: string
    - name: title
      dtype: string
    - name: description
      dtype: string
    - name: file_path
      dtype: string
    - name: start_line
      dtype: int64
    - name: end_line
      dtype: int64
    - name: problematic_code_snippet
      dtype: string
    - name: also_at
      list:
      - name: file_path
        dtype: string
      - name: start_line
        dtype: int64
      - name: end_line
        dtype: int64
    - name: fix
      dtype: string
    - name: proven
      dtype: bool
    - name: validated
      dtype: bool
  - name: withheld_tests
    dtype: string
  - name: case_json
    dtype: string
