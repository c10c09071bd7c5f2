//! Runs a plan in this process.
//!
//! Plans here are one scan, one filter and one aggregate, already typed and pruned, so DataFusion's optimisers have
//! nothing to add and are left out; that is most of a small query's time. Its way of joining partitions is left out
//! too, since it takes them in the order in which they finish, and a sum of floats depends on the order.

use std::sync::{Arc, LazyLock};

use arrow::array::RecordBatch;
use datafusion::common::tree_node::{Transformed, TreeNode};
use datafusion::datasource::memory::MemorySourceConfig;
use datafusion::error::{DataFusionError, Result};
use datafusion::execution::{SessionState, SessionStateBuilder, TaskContext};
use datafusion::logical_expr::LogicalPlan;
use datafusion::physical_plan::aggregates::{AggregateExec, AggregateMode};
use datafusion::physical_plan::execution_plan::{ChildrenPropertiesMode, ReplaceChildrenOptions};
use datafusion::physical_plan::{ExecutionPlan, ExecutionPlanProperties};
use datafusion::physical_planner::{DefaultPhysicalPlanner, PhysicalPlanner};
use datafusion::prelude::SessionConfig;
use futures::executor::{block_on, block_on_stream};
use rayon::prelude::*;

use crate::Error;

static SESSION: LazyLock<(SessionState, Arc<TaskContext>)> = LazyLock::new(|| {
    let config = SessionConfig::new().with_target_partitions(1).with_create_default_catalog_and_schema(false);
    let state = SessionStateBuilder::new().with_config(config).with_physical_optimizer_rules(Vec::new()).build();
    let task = state.task_ctx();
    (state, task)
});

impl From<DataFusionError> for Error {
    fn from(error: DataFusionError) -> Self {
        let own =
            if let DataFusionError::External(cause) = error.find_root() { cause.downcast_ref::<Self>() } else { None };
        own.cloned().unwrap_or_else(|| Self::Query(error.strip_backtrace()))
    }
}

/// Runs the partitions in parallel, and returns their batches in the order of the partitions.
fn gather(plan: &Arc<dyn ExecutionPlan>) -> Result<Vec<RecordBatch>> {
    let run = |partition| block_on_stream(plan.execute(partition, SESSION.1.clone())?).collect();
    let partitions = (0..plan.output_partitioning().partition_count()).into_par_iter().with_max_len(1);
    let partitions: Vec<Result<Vec<RecordBatch>>> = partitions.map(run).collect();
    Ok(partitions.into_iter().collect::<Result<Vec<_>>>()?.concat())
}

pub(super) fn run(plan: &LogicalPlan) -> Result<Vec<RecordBatch>> {
    let physical = block_on(DefaultPhysicalPlanner::default().create_physical_plan(plan, &SESSION.0))?;
    let merged = physical.transform_up(|node| {
        let last = node.downcast_ref::<AggregateExec>().filter(|aggregate| *aggregate.mode() == AggregateMode::Final);
        let Some(partial) =
            last.map(AggregateExec::input).filter(|input| input.output_partitioning().partition_count() > 1)
        else {
            return Ok(Transformed::no(node));
        };
        let states = MemorySourceConfig::try_new_exec(&[gather(partial)?], partial.schema(), None)?;
        Ok(Transformed::yes(
            node.replace_children(vec![states], ReplaceChildrenOptions::new(ChildrenPropertiesMode::Recompute))?,
        ))
    })?;
    gather(&merged.data)
}
